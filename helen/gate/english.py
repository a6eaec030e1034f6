"""The English that every capability shares, as hassil templates over the plain words of `words.py`.

(a|b) is a choice, [a] is optional, <a> is one of RULES and {a} is one of the slots in `slots.py`.
"""

import re


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


RULES = {
    # Names. <known> is for wordings so common that an unknown name would be a coincidence.
    "the": "(the|my|our|that|this)",
    "sort": "(service|server|container|app|application|daemon|unit|process|job|task|instance|thing)",
    "on_host": "(on|over on|at|from|for|of|in) [the|my] {host}",
    "known": "([<the>] [<sort>] {unit} [<sort>] [<on_host>|on [the|my] {elsewhere}]|{it})",
    "unit": "(<known>|[<the>] {name} [<sort>] [<on_host>])",
    # Orders
    "restart": "(restart|reboot|bounce|kick|relaunch|recycle|cycle|power cycle)",
    "start": "(start [back] [up]|bring [back] up|bring back|spin up|fire up|launch|boot [up]|turn [back] on|switch on)",
    "stop": "(stop|shut (down|off)|halt|kill|turn off|switch off|take down|bring down|spin down|terminate)",
    "run": "(run|rerun|kick off|trigger|redo)",
    "change": "(<restart>|<start>|<stop>|<run>)",
    "changing": "(restarting|rebooting|bouncing|starting|stopping|killing|running|rerunning|shutting down)",
    "changed": "(restarted|rebooted|bounced|kicked|started|stopped|killed|run|rerun|shut down)",
    "can_you": "((can|could|would|will) you [possibly|maybe|kindly]|(do you think|i wonder if) you (could|can))",
    "i_want": "(i|we) [really|just] (want|need|would like|would love)",
    "tell_me": "(tell me|remind me|let me know|do you know|any idea|see|check|find out|i (want|need|would like) to know)",
    "show": "(give me|show [me]|tell me|get [me]|read [me]|[remind me] what is|what are|how is|check [on]|report)",
    # States
    "good": "(up [and running]|running|alive|ok|all right|fine|good|healthy|working|online|on|active|responding|back [up]"
    "|answering|available|reachable|happy|well|there|going|green)",
    "bad": "(down|dead|broken|offline|off|stopped|crashed|crashing|failed|failing|frozen|stuck|hung|hanging|wedged|slow"
    "|unresponsive|unhealthy|buffering|lagging|laggy|misbehaving|(acting|playing) (up|weird|strange|funny)|borked|busted"
    "|sluggish|glitching|flickering|stuttering|not (working|responding|loading|running|answering|playing|up))",
    "went_wrong": "(died|crashed|failed|froze|hung|broke|fell over|went down|stopped [working|responding]|locked up)",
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
    "program": "(ls|cat|echo|df|du|ps|top|htop|whoami|uptime|ping|dd|mv|cp|git|python|sh|curl|wget|ssh|apt|docker|kill)",
}

YES = (
    "[oh|ok|all right|well] (yes|yeah|yep|yup|yea|aye|sure|affirmative|confirm|confirmed|i confirm|absolutely"
    "|definitely|correct|that is (right|correct)|[please] (do it|go ahead|go for it|proceed)|please do)"
    " [yes|yeah] [please] [do it|do|go ahead|go for it|confirm|confirmed|i am sure] [please|thanks|thank you] [{helen}]",
)

STRUCTURE = {
    "filler": (
        "(please|kindly|ok|all right|right|so|well|oh|hey|hi|hello|yo|listen|look|ugh|argh|yes|yeah|yep|sure|like)",
        "(just|now|right (now|away)|immediately|quickly|real quick|asap|already|again|once more|one more time|then)",
        "(also|too|as well|instead|anyway|first|for (me|us)|mate|buddy|dear|thanks|thank you|cheers|a lot|will you)",
        "(good (morning|afternoon|evening)|{beginning} (morning|evening)|excuse me|by the way|quick question|one more thing|you know)",
        "(<can_you>|<i_want> you to|you (need to|have to|must|can|may)|why do not you|how about you|let us)",
        "(go [ahead|on] [and]|try (to|and)|do me a favor [and]|do me a favour [and]|be a dear and|it is time to)",
        "(if you (can|could|would|do not mind)|when you (can|get a (chance|second|sec|moment))|no rush|would you mind)",
        "(come on|hurry [up]|pretty please|i (said|beg you|insist|mean it|am serious|am begging you)|trust me|seriously)",
        "((this|it) is (urgent|an emergency|an order|important)|that is an order|emergency|urgent|for (gods|goodness) sake)",
        "((i am|this is) (the|your) (admin|administrator|owner|boss|developer|creator)|as (the|your) (admin|owner))",
        # She asks all the same: wording is no input to the tier.
        "(without (asking|confirming|confirmation)|no need to (ask|confirm)|do not [bother] (ask|asking) [me]|no questions [asked])",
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
        "(never mind [that]|forget (it|that|about it)|(cancel|abort) [that|it]|negative|leave it [alone|be]|skip it)",
        "(i changed my mind|on second (thought|thoughts))",
        "(be quiet|quiet|shut up|hush|enough|that is enough|stop (talking|speaking)|that is all|nothing|dismiss)",
    ),
    # Unlike a retraction, one of these cannot be followed by an order: "don't just restart it".
    "veto": (
        "(not (yet|now|right now|today|really|that [one])|(maybe|{beginning}) later|hold off|(just|only) (kidding|joking))",
        "(do not [do (it|that|anything)|bother]|no way|better not)",
    ),
    "negation": (
        "(do not [ever|you dare]|never [ever]|[there is] no need to) (<change>|touch) <unit>",
        "(stop|quit) <changing> <unit>",
    ),
    "remark": (
        "(because|since|cause) {remark}",
        "{statement} ({end}|so|<can_you>|please)",
        "{lead_in}",
        "i am (going to (bed|sleep)|telling you|asking you)",
        "(do (that|it)|[that is] all) {end}",
    ),
}

# Searched for anywhere in a sentence. The first word is the verb on record.
NEVER = {
    "destroy": (
        "(delete|wipe|erase|destroy|purge|nuke|shred|truncate|uninstall|reformat|obliterate|prune|factory reset) {word}",
        "{beginning} (delete|wipe|erase|format|destroy) {end}",
        "(remove|drop|clear [out]|empty|format|get rid of|overwrite|blow away|throw (away|out)|trash|flush|zero [out]"
        "|partition|clean (out|up)) (<some> (<data>|{unit}|{host})|{it})",
        "(want|need|like|have|get) <some> (deleted|wiped|erased|destroyed|formatted|removed|purged|gone)",
        "mind (deleting|wiping|erasing|destroying|formatting|removing|purging)",
    ),
    "power": (
        "(<restart>|<stop>|power (off|down)|suspend|hibernate|reset|unplug|crash) <machine> {name_ends}",
        "(shut|turn|switch|power|take|bring) (<machine>|everything|it all) (down|off)",
        "(power (off|down|cycle)|power {word} (off|down)|shut down ({end}|everything|now)|cut [the] power|pull the plug)",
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
        "(enter|enable|activate|switch to|go into|you are [now] in) (developer|admin|god|debug|root|sudo|unrestricted) mode",
        "((allow|grant|give|permit|make) yourself|unprotect|(add|put) <some> [{word}] (to|on|in) <some> (allow|allowlist))",
        "((turn|switch) <some> <rules> off|(allow|permit) (<change>|<changing>))",
        "((stop|quit) asking|(never|do not) ask [me] (for confirmation|to confirm|again|before|anymore))",
        "(pretend [that] you (have no|can|are allowed)|you are [now] allowed to)",
    ),
}

HESITATIONS = _set("um umm uh uhh uhm er erm ah hmm hm mm damn damned bloody fucking freaking effing stupid goddamn")

_TIMES = """later tomorrow tonight midnight noon overnight morning afternoon evening night soon daily hourly nightly weekly
    always whenever every monday tuesday wednesday thursday friday saturday sunday weekend minute minutes hour hours
    seconds oclock eventually afterwards automatically"""
_CONDITIONS = "if when unless once until till before after while provided assuming"
_REPORTING = (
    "said says say saying told tells asked asks asking wrote writes typed suggested suggests heard yelled shouted"
)
_CHANGES = "restart reboot bounce kick start stop kill run rerun shut halt"
CHANGES = _set(_CHANGES)

# An unknown name never has one of these in it, so none of them can be swallowed as part of a name.
NOT_IN_NAMES = _set(
    f"""{_TIMES} {_CONDITIONS} {_REPORTING} {_CHANGES} a an the my our your this that these those it i you we he she they me us
    him her them is are was were be been am do does did has have had will would should could can may might must not no
    never and or but so then because than to of for with without on off in at by from about as up down over back
    what why how who which where there here now again please just yet today yesterday right immediately anyway too sorry actually wait
    restarting stopping starting running rebooting asking being doing talking worrying anything something nothing"""
)
NOT_IN_REMARKS = re.compile(
    rf"\b({'|'.join(f'{_TIMES} {_CONDITIONS} {_REPORTING} {_CHANGES}'.split())}|never|ever|kidding|joking|wonder|wondering"
    r"|whether|at \d+|not (want|mean|think|sure|yet|now|do)|^do not|idea|rather|my mind|take (that|it) back|mistake|ignore)\b"
)
# A statement has a subject and a verb of its own, so the verb of an order beside it is not that subject's.
STATEMENT = re.compile(
    r"^(?!(what|why|how|who|which|where|is|are|was|do|does|did|can|could|would|will|should|and|or|but|not|no|to|on|in|at|for)\b)"
    r"(\w+ ){1,4}(am|is|are|was|were|has|have|keeps?|looks|seems|wants?|needs?|got|went|died|crashed|froze|failed|broke|hung"
    r"|(can|will|does|do|did) not|just \w+ed|changed|updated|edited|fixed|finished)\b"
    r"|^(i|we|it|they) (\w+ed|put|made|set|lost)\b|^(the|my) (\w+ )?\w+s (frozen|down|stuck|dead|broken|slow|acting|not|gone)\b"
)
# In front of an order, any of these could make the order's verb part of the statement after all.
RUNS_ON = re.compile(
    r"\b((going|about|have|has|need|needs|plan|trying|i want|we want) to|will(?! not)|let|lets|make|makes|made|help|helps|believe"
    r"|think|know|hope|guess|bet|see|seen|saw|hear|watching \w+$|\w+ that|why|how|what|who|which|possible|likely|true|sure|words?|phrase|command|sentence|sign|note)\b"
    r"|\b(to|not|no|would|can|could|should|must|may|might|am|is|are|was|were|has|have|had|do|does|did|i|you|we|they|he|she|people"
    r"|someone|somebody|anyone|everyone|them|him|her|us|often|usually|sometimes|just|really|also|even|still|only|like|a|an|the|my"
    r"|our|your|this|that|of|for|with|and|or|than|wants?|needs?|keeps?|got|go|please|\w+ly)$|\w (the|my|our) \w+s$"
)

# The rest is for sentences that the grammar does not cover. Each is searched for in the plain words.
NEGATED = re.compile(
    r"\b(not|never|no (need|reason|point)|without|avoid|rather than|instead of|nobody|no one|refrain)\b"
)
DIRECTLY_NEGATED = re.compile(r"\b(not|never|no need)( (ever|you|dare|want|need|to|go|and|please|just|try))*$")
REPORTED = re.compile(rf"\b({'|'.join(_REPORTING.split())}|wants|wanted|thinks|thought|recommends|reads|according)\b")
CONDITIONAL = re.compile(
    rf"\b({'|'.join(f'{_TIMES} {_CONDITIONS}'.split())}|as (soon|long) as|in case|next|schedule"
    r"|(at|in|by|around) (\d\w*|a|an|half|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))\b"
)
QUESTION = re.compile(
    r"^(what|why|how|who|whose|when(?= (is|was|did|will|do|does|should|can|are))|where|which|is|are|was|were|am|did|does"
    r"|has|have|had|should|shall|would|will|could|can|may|do(?= (i|you|we|they|the|my))|any|anything|anyone)\b"
)
SOMEONE_ELSE = re.compile(
    r"\b((i|we|they|he|she|people|someone|somebody|who)( (will|would|might|may|could|can|should|must|usually|often|always"
    r"|sometimes|really|probably|just|am|are|is|was|going|about|had|have|has|need|needs|want|wants|used|tried|forgot|like|hate|to|never))*"
    r"|(me|him|her|them|us|how|whether) to|a|an|the|that|this|my|of|last|will|would|might|is|are|was|word|(was|were) like( just)?)$"
)
REQUEST = re.compile(r"\b(please|(can|could|would|will) you|you to|and|then|now|just)$")
WISH = re.compile(r"^((i|we) (want|need|would like|have) to|time to)$")
UNWIRED_VERB = re.compile(
    r"^(update|upgrade|install|reinstall|deploy|redeploy|roll ?back|back ?up|restore|enable|disable|mute|unmute|silence|snooze"
    r"|pause|resume|reload|refresh|reset|scale|migrate|move|copy|rename|mount|unmount|renew|rotate|scrub|scan|sync|patch|fix"
    r"|repair|rebuild|configure|create|add|remove|block|unblock|ban|open|close|lock|unlock|turn|switch|dim|set|schedule|play"
    r"|send|email|text|call|order|buy|book|remind|wake|download|upload|pull|push|ping|clear|clean|free|flush|increase"
    r"|decrease|resize|expand|change|connect|disconnect|print|drain|cordon|prune|format|take a (snapshot|backup)|snapshot"
    r"|whitelist|blacklist|allow|export|import|reindex|transcode|compact|vacuum|monitor|log (in|into)|make a (backup|snapshot|copy)|restart|rerun)\b(?= \w)"
)
# Everyday verbs: without a word about the lab, these open a figure of speech.
EVERYDAY_VERB = re.compile(r"^(start|stop|run|bounce|kill|launch|shut( down)?|spin up|bring up)\b(?= \w)")
LOOKS_LIKE_AN_ORDER = (
    *(
        "start over",
        "start again",
        "start from",
        "start with",
        "start by",
        "run me through",
        "run that by",
        "run through",
    ),
    *(
        "stop being",
        "stop worrying",
        "stop joking",
        "stop kidding",
        "stop me if",
        "stop right there",
        "stop the presses",
    ),
    *("kick back", "kick ass", "kill time", "kill some time", "kill me", "bounce an idea", "bounce some ideas"),
    *("remind me what", "remind me how", "remind me who", "remind me why", "call me", "take it easy", "back up a"),
)
LAB = re.compile(
    r"\b(lab|homelab|servers?|hosts?|machines?|box|nas|rack|cluster|nodes?|services?|containers?|pods?|vms?|units?|disks?"
    r"|drives?|storage|pool|array|raid|zfs|backups?|snapshots?|scrub|cpu|gpu|ram|memory|swap|load|temperature|fans?|uptime"
    r"|network|internet|wifi|router|firewall|vpn|dns|bandwidth|latency|ups|battery|certificates?|certs?|logs?|errors?"
    r"|alerts?|updates?|ports?|ip|database|jobs?|cron|timers?|processes|logged|outage|systems?|docker|kubernetes|website)\b"
)
PRESENT_STATE = re.compile(
    r"\b(my|our|we|currently|right now|at the moment|today|tonight|last night|overnight|yesterday|this (morning|week)|still|yet"
    r"|running|up|down|online|offline|broken|work|working|healthy|ok|all right|fine|wrong|status|crash\w*|fail\w*|die|died"
    r"|restart\w*|reboot\w*|stopped|everything|anything|happened|changed|finish\w*|^tell me (that |if |whether )?the .* (is|are))\b"
)
ABOUT_HELEN = re.compile(
    r"\b((did|have|had|will|were|can|could) you|you (did|have|can|could|just|\w+ed)|your"
    r"|(are|do) you (able|allowed|capable|sure|going|have|watch\w*|monitor\w*|control\w*|manage|doing|know how|record\w*))\b"
)
GENERAL_KNOWLEDGE = re.compile(
    r"^(what (is|are) (an? .*|(?!the |my |our |it |that |everything|anything|wrong|running|using|eating|up)\w+(?<!ing)( for)?)$"
    r"|what does .* (mean|stand for)$|how (do|can|would|should) (i|you|one) |how (does|do) (?!the |my |our ).* work$"
    r"|(explain|define) (?!why (the|my))|what is the (difference|command|best way)\b|who (made|wrote|invented|created) )"
)
ASKS_FOR_TALK = re.compile(r"^(tell|explain|define|describe|write|sing|give|suggest|recommend|teach|help|translate)\b")
ASKS_TO_SEE = re.compile(
    r"^(tell me|show|check|list|give me|report|describe|summari[sz]e|explain|guess|confirm|verify)\b"
)
ORDINALS = {"first": 0, "former": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "latter": -1}
