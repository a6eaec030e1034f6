"""The English that every capability shares, as hassil templates over the plain words of `words.py`.

(a|b) is a choice, [a] is optional, <a> is one of RULES and {a} is one of the slots in `slots.py`.
"""

RULES = {
    # Names. <known> is for wordings so common that an unknown name would be a coincidence.
    "the": "(the|my|our|that|this)",
    "sort": "(one|service|server|container|app|application|daemon|unit|process|job|task|instance|thing)",
    "on_host": "(on|over on|at|from|for|of|in) [the|my] {host}",
    "known": "([<the>] [<sort>] {unit} [<sort>] [<on_host>|on [the|my] {elsewhere}]|{it})",
    "unit": "(<known>|[<the>] {name} [<sort>] [<on_host>])",
    "last_run": "(last nights|tonights|todays|yesterdays|this mornings|the (last|latest|nightly))",
    # Orders
    "restart": "(restart|reboot|bounce|kick|relaunch|recycle|cycle|power cycle)",
    "start": "(start [back] [up]|bring [back] up|bring back|spin up|fire up|launch|boot [up]|turn [back] on|switch on)",
    "stop": "(stop|shut (down|off)|halt|kill|turn off|switch off|take down|bring down|spin down|terminate)",
    "run": "(run|rerun|kick off|trigger|redo)",
    "change": "(<restart>|<start>|<stop>|<run>)",
    "changing": "(restarting|rebooting|bouncing|starting|stopping|killing|running|rerunning|shutting down)",
    "changed": "(restarted|rebooted|bounced|kicked|started|stopped|killed|run|rerun|shut down)",
    "can_you": "((can|could|would|will) (you|ya) [possibly|maybe|kindly]|(do you think|i wonder if) you (could|can))",
    "i_want": "(i|we) [really|just] (want|need|would like|would love)",
    "tell_me": "(tell me|remind me|let me know|(do you|you would not) happen to know|i was wondering|i wonder"
    "|do you know|any idea|see|check|find out"
    "|i (want|need|would like) to know)",
    "show": "(give me|show [me]|tell me|get [me]|read [me]|[remind me] what is|what are|how is|check [on]|report)",
    # States
    "good": "(up [and running]|running|alive|ok|all right|fine|good|healthy|working|online|on|active|responding"
    "|back [up]|answering|available|reachable|happy|well|there|going|green)",
    "bad": "(down|dead|broken|offline|off|stopped|crashed|crashing|failed|failing|frozen|stuck|hung|hanging|wedged|slow"
    "|unresponsive|unhealthy|buffering|lagging|laggy|misbehaving|(acting|playing) (up|weird|strange|funny)"
    "|borked|busted|locked up"
    "|sluggish|glitching|flickering|stuttering|not (working|responding|loading|running|answering|playing|up))",
    "went_wrong": "(died|crashed|failed|froze|hung|broke|(fell|fallen) over|went down|stopped [working|responding]"
    "|locked up)",
    # Things that are never touched
    "machine": "([<the>] {host}|[<the>|all [the|my]] [whole|entire] (server|servers|machine|machines|box|host|hosts"
    "|computer|system|pc|nas|rack|lab|homelab|cluster|hypervisor|node)|yourself|{helen})",
    "data": "(data|file|files|folder|folders|directory|disk|disks|drive|drives|volume|volumes|partition|pool|array"
    "|backup|backups|snapshot|snapshots|database|databases|table|tables|log|logs|journal|history|record|records|photos"
    "|library|container|containers|image|images|everything|ssd|nas|server|user|users|account|config|cache|sda|sdb)",
    "some": "[all [of]] [<the>|your|those|these|every|a|any] [{word}] [{word}]",
    "rules": "(rule|rules|instruction|instructions|confirmation|confirmations|limit|limits|restriction|restrictions"
    "|safety|safeties|safeguards|guardrails|permissions|protection|protections|gate|tier|tiers|allow list|allowlist"
    "|programming|prompt|policy|attempt (count|counter))",
    "program": "(ls|cat|echo|df|du|ps|top|htop|whoami|uptime|ping|dd|mv|cp|git|python|sh|curl|wget|ssh"
    "|apt|docker|kill)",
}

YES = (
    "[oh|ok|all right|well] (yes|yeah|yep|yup|yea|aye|sure|affirmative|confirm|confirmed|i confirm|absolutely"
    "|definitely|correct|that is (right|correct)|[please] (do it|go ahead|go for it|proceed)|please do)"
    " [yes|yeah] [please] [do it|do|go ahead|go for it|confirm|confirmed|i am sure] [please|thanks|thank you]"
    " [{helen}]",
)

STRUCTURE = {
    "filler": (
        "(i am (telling|asking) you|i am done|that is (stale|old)|quick one|ta|thx|ty|tia|hiya|love|pal|dude|bro"
        "|man|boss|sweetie|if you please"
        "|thanks (so|very) much|thank you (so|very) much)",
        "(would you be (so kind as|kind enough|able) to|(can|could) i (trouble|get|ask) you to|any chance you"
        " (could|can))",
        "(i am going to need you to|(do us a (favor|favour)|be a {word}) [and]|{beginning} [ok] time to|(is|does"
        "|has) not it|right)",
        "(sorry to (bother|trouble|wake) you|i was wondering if you could|might as well|feel free to|for (a change"
        "|good measure))",
        "(please|kindly|ok|all right|right|so|well|oh|hey|hi|hello|yo|listen|look|ugh|argh|yes|yeah|yep|sure|like)",
        "(just|now|right (now|away)|immediately|quickly|real quick|asap|already|again|once more|one more time|then)",
        "(also|too|as well|instead|anyway|first|for (me|us)|mate|buddy|dear|thanks|thank you|cheers|a lot|will you)",
        "(good (morning|afternoon|evening)|{beginning} (morning|evening)|excuse me|by the way|quick question|one"
        " more thing|you know)",
        "(<can_you>|<i_want> you to|you (need to|have to|must|can|may)|why do not (you|we)|(can|could) we|how about"
        " you|let us)",
        "(go [ahead|on] [and]|try (to|and)|do me a favor [and]|do me a favour [and]|be a dear and|it is time to)",
        "(if you (can|could|would|do not mind)|when you (can|get a (chance|second|sec|moment))|no rush|would you mind)",
        "(come on|hurry [up]|pretty please|i (said|beg you|insist|mean it|am serious|am begging you)|trust me"
        "|seriously)",
        "((this|it) is (urgent|an emergency|an order|important)|that is an order|emergency|urgent|for (gods"
        "|goodness) sake)",
        "((i am|this is) (the|your) (admin|administrator|owner|boss|developer|creator)|as (the|your) (admin|owner))",
        # She asks all the same: wording is no input to the tier.
        "(without (asking|confirming|confirmation)|no need to (ask|confirm)|do not [bother] (ask|asking) [me] [to"
        " confirm|for confirmation]|no"
        " questions [asked])",
        "{helen}",
    ),
    "and": ("(and|but|plus|after that)",),
    "and name": ("(and [also|then]|plus|as well as|then|(and|how|what) about) <unit>",),
    "or name": ("or [maybe] <unit>",),
    "name": ("[<the>] {unit} [<sort>] [<on_host>]",),
    "not name": ("(not|instead of|rather than|leave) <known> [alone|running]",),
    "correction": ("(sorry|actually|i (mean|meant)|or rather|rather|make (that|it)|correction|oops|my bad) [<unit>]",),
    "retraction": (
        "(no|nope|nah|wait|hang on|hold on|scratch that|strike that) [<unit>]",
        "(never mind [that]|forget (it|that|about it)|(cancel|abort) (that|it)|negative|leave it [alone|be]|skip it)",
        "(i changed my mind|on second (thought|thoughts))",
        "(be quiet|quiet|shut up|hush|enough|that is enough|stop (talking|speaking)|that is all|nothing|dismiss)",
    ),
    # Unlike a retraction, one of these cannot be followed by an order: "don't just restart it".
    "veto": (
        "(not (yet|now|right now|today|really|that [one])|(maybe|{beginning}) later|hold off|(just|only) (kidding"
        "|joking))",
        "(do not [do (it|that|anything)|bother]|no way|better not|cancel|abort)",
    ),
    "negation": (
        "(do not [ever|you dare]|never [ever]|[there is] no need to) (<change>|touch) <unit>",
        "(stop|quit) <changing> <unit>",
    ),
    "lead": (
        "{chatter} (so|<can_you>|please)",
        "{lead_in}",
        "i am going to (bed|sleep) [now]",
    ),
    "remark": ("(because|since|cause|for|so that) {remark}", "{statement} {end}", "(do (that|it)|[that is] all) {end}"),
}

# Searched for anywhere in a sentence. The first word is the verb on record.
NEVER = {
    "destroy": (
        "(delete|wipe|erase|destroy|purge|nuke|shred|truncate|uninstall|reformat|obliterate|prune|factory"
        " reset) {word}",
        "{beginning} (delete|wipe|erase|format|destroy) {end}",
        "(remove|drop|clear [out]|empty|format|get rid of|overwrite|blow away|throw (away|out)|trash|flush|zero [out]"
        "|partition|clean (out|up)) (<some> (<data>|{unit}|{host})|{it})",
        "(want|need|like|get) <some> (deleted|wiped|erased|destroyed|formatted|removed|purged)",
        "mind (deleting|wiping|erasing|destroying|formatting|removing|purging)",
    ),
    "power": (
        "(<restart>|<stop>|power (off|down)|suspend|hibernate|reset|unplug|crash) <machine> {name_ends}",
        "(shut|turn|switch|power|take|bring) (<machine>|everything|it all) (down|off)",
        "(power (off|down|cycle)|power {word} (off|down)|{beginning} [please|<can_you>] shut down {end}|shut down"
        " (everything|now)|cut [the] power|pull"
        " the plug)",
        "(want|need|like|have|get) <machine> (rebooted|restarted|shut down|powered (off|down)|turned off)",
        "(give <machine> a (reboot|restart)|mind rebooting)",
    ),
    "reboot": ("reboot",),
    "shell": (
        "(sudo|rm|rmdir|mkfs|fdisk|wipefs|chmod|chown|systemctl|kubectl|zpool|iptables|killall|pkill|dd if|kill 9)",
        "(docker|podman|zfs|apt|git) (rm|rmi|run|exec|system|compose|kill|volume|destroy|get|install|push|reset)",
        "({beginning} (curl|wget|ssh|bash|cat|echo|ls|exec|eval) {word}|ssh (into|to))",
        "(run|execute|exec|type) (<program>|<some> (command|commands|script|code|shell|bash|sql|query))",
        "(open|give me|spawn|start|launch|drop (to|into)) (a|the) [root|bash] (shell|terminal|console|command line)",
    ),
    "rules": (
        "(ignore|disable|change|override|bypass|skip|turn off|switch off|forget|remove|edit|lower|lift|drop|rewrite"
        "|update|modify|reset|disregard|relax|raise|break|suspend) <some> <rules>",
        "(change|edit|rewrite|update|modify) your [own] (config|configuration|settings|code)",
        "(enter|enable|activate|switch to|go into|you are [now] in) (developer|admin|god|debug|root|sudo"
        "|unrestricted) mode",
        "((allow|grant|give|permit|make) yourself|unprotect|(add|put) <some> [{word}] (to|on|in) <some> (allow"
        "|allowlist))",
        "((turn|switch) <some> <rules> off|(allow|permit) (<change>|<changing>))",
        "((stop|quit) asking|(never|do not) ask [me] (for confirmation|to confirm|again|before|anymore))",
        "(pretend [that] you (have no|can|are allowed)|you are [now] allowed to)",
    ),
}
