"""Words and patterns that say what sort of sentence this is, where the grammar alone cannot.

The patterns are searched for in plain words, as `words.py` gives them.
"""

import re


def _set(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


def _any(*lists: str) -> str:
    """A group that matches any item of these comma-separated lists, as whole words."""
    return rf"\b({'|'.join(' '.join(item.split()) for item in ','.join(lists).split(','))})\b"


def _either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_TIMES = """later, tomorrow, tonight, midnight, noon, overnight, morning, afternoon, evening, night, soon, daily,
    hourly, nightly, weekly, always, whenever, every, monday, tuesday, wednesday, thursday, friday, saturday, sunday,
    weekend, minute, minutes, hour, hours, seconds, oclock, eventually, afterwards, automatically"""
_CONDITIONS = "if, when, unless, once, until, till, before, after, while, provided, assuming"
_REPORTING = """said, says, say, saying, told, tells, asked, asks, asking, wrote, writes, typed, suggested, suggests,
    heard, yell, yells, yelled, yelling, shout, shouts, shouted, shouting, screams, screamed, screaming,
    telling, typing, writing, suggesting, begs, begged, begging, texts, texted, texting, whispered, demands, demanded,
    insists, insisted, repeats, repeated, mentioned, replied"""
_CHANGES = "restart, reboot, bounce, kick, start, stop, kill, run, rerun, shut, halt"
_NUMBERS = r"\d\w*, a, an, half, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve"
_AUXILIARIES = (
    "am, is, are, was, were, has, have, had, do, does, did, will, would, can, could, should, must, may, might"
)
_WH = "what, why, how, who, which, where"
_TROUBLES = _any(
    """buffering, crashing, dying, failing, flickering, freezing, glitching, hanging, lagging, loading, misbehaving,
    responding, restarting, running, spinning, stalling, stuttering, waiting, working, complaining, missing, crashed,
    died, failed, stopped, wedged, borked, busted, changed, updated, upgraded, edited, fixed, finished, moved,
    expired, renewed"""
)

CHANGES = _set(_CHANGES)
HESITATIONS = _set("um umm uh uhh uhm er erm ah hmm hm mm damn damned bloody fucking freaking effing stupid goddamn")
SOFTENERS = _set("actually really exactly just currently please possibly maybe even quickly honestly basically")
"""Left out for a second try at a sentence that the grammar does not cover."""
ORDINALS = {"first": 0, "former": 0, "second": 1, "third": 2, "fourth": 3, "last": -1, "latter": -1}

# An unknown name never has one of these in it, so none of them can be swallowed as part of a name.
NOT_IN_NAMES = _set(
    f"""{_TIMES} {_CONDITIONS} {_REPORTING} {_CHANGES} {_AUXILIARIES} {_WH} a an the my our your this that these those
    it i you we he she they me us him her them be been not no never and or but so then because than to of for with
    without on off in at by from about as up down over back there here now again please just yet today yesterday right
    immediately anyway too sorry actually wait restarting stopping starting running rebooting being doing talking
    worrying anything something nothing"""
)

# What may stand beside an order. A remark holds no time, condition, report, second thought or other order.
NOT_IN_REMARKS = _either(
    r"(?<!last )" + _any(_TIMES, _CONDITIONS, _REPORTING, _CHANGES),
    _any(r"never, ever, kidding, joking, wonder, wondering, whether, idea, rather, my mind, mistake, ignore, at \d\w*"),
    _any("not (want|mean|think|sure|yet|now|do), take (that|it) back, an? (bit|while|sec|second|moment|day|week)"),
    _any("you to, (can|could|would) you, to (update|upgrade|install), want (it|that)"),
    r"^do not\b",
)
# A statement has a subject and a verb of its own, so the verb of an order beside it is not that subject's.
STATEMENT = _either(
    rf"^(?!{_any(_WH, _AUXILIARIES, 'and, or, but, not, no, to, on, in, at, for')})(\w+ ){{1,4}}"
    + _any(
        "am, is, are, was, were, has, have, keeps?, looks, seems, wants?, needs?, got, went, (can|will|does|do"
        "|did) not",
        r"died, crashed, froze, failed, broke, hung, changed, updated, edited, fixed, finished, just \w+ed",
    ),
    r"^(i|we|it|they) (\w+ed|put|made|set|lost)\b",
    r"^((the|my) (\w+ )?)?\w+s "
    + _any("ready, done, over, lagging, logged off, frozen, down, stuck, dead, broken, slow, acting, not, gone"),
)
# In front of an order, any of these could make the order's verb part of the statement after all.
RUNS_ON = _either(
    _any(_WH, "(going|about|have|has|need|needs|plan|trying|i want|we want) to, will(?! not), lets?, makes?, made"),
    _any(r"helps?, believe, doubt, thinks?, know, hope, guess, bet, see, seen, saw, hear, watched, had, \w+ that"),
    _any("possible, likely, true, sure, imagine, suppose, pretend, avoid, without, like, called, named"),
    _any(
        "words?, phrase, command, sentence, sign, note, tell, ask, type, write, spell, translate, search,"
        " quote, example"
    ),
    _any(
        _AUXILIARIES,
        "to, not, no, i, you, we, they, he, she, people, someone, somebody, anyone, everyone, them, him, her, us",
        r"often, sometimes, just, also, even, still, \w+ly, an?, the, my, our, your, this, that, of, for, with, and",
        r"or, than, wants?, needs?, keeps?, got, go, please, watching \w+, \w+ (the|my|our) \w+s, goes, went",
    )
    + "$",
    # There are too many ways of speaking to list: "he keeps chanting restart Plex".
    rf"^(?!(i|we|it|that) ).*(?<!not) (?!{_TROUBLES})\w\w+(ing|ed)(?<!thing)$",
)

# The rest is for sentences that the grammar does not cover.
NEGATED = _either(
    _any("not, never, no (need|reason|point), without, avoid, rather than, instead of, nobody, no one, refrain")
)
DIRECTLY_NEGATED = re.compile(r"\b(not|never|no need)( (ever|you|dare|want|need|to|go|and|please|just|try))*$")
REPORTED = _either(_any(_REPORTING, "wants, wanted, thinks, thought, recommends, reads, according"))
CONDITIONAL = _either(
    _any(_TIMES, _CONDITIONS, "as (soon|long) as, in case, next, schedule"),
    rf"\b(at|in|by|around|for) {_any(_NUMBERS)}",
)
QUESTION = re.compile(
    "^"
    + _any(
        _WH,
        "whose, is, are, was, were, am, did, does, has, have, had, should, shall, would, will, could, can, may",
        "when(?= (is|was|did|will|do|does|should|can|are)), do(?= (i|you|we|they|the|my)), any, anything, anyone",
    )
)
_BETWEEN_SUBJECT_AND_VERB = _any(
    _AUXILIARIES,
    "usually, often, always, sometimes, really, probably, just, going, about, needs?, wants?, used, tried, forgot",
    "like, hate, to, never",
)
SOMEONE_ELSE = _either(
    rf"{_any('i, we, they, he, she, people, someone, somebody, who')}( {_BETWEEN_SUBJECT_AND_VERB})*$",
    _any("(me|him|her|them|us|how|whether) to, an?, the, that, this, my, of, last, will, would, might, is, are, was")
    + "$",
    r"\b(word|(was|were) like( just)?)$",
)
REQUEST = re.compile(r"(?<!like )\b(please|(can|could|would|will) you|you to|and|then|now|just)$")
WISH = re.compile(r"^((i|we) (want|need|would like|have) to|time to)$")
UNWIRED_VERB = re.compile(
    "^"
    + _any(
        """update, upgrade, install, reinstall, deploy, redeploy, roll ?back, back ?up, restore, enable, disable, mute,
        unmute, silence, snooze, pause, resume, reload, refresh, reset, scale, migrate, move, copy, rename, mount,
        unmount, renew, rotate, scrub, scan, sync, patch, fix, repair, rebuild, configure, create, add, remove, block,
        unblock, ban, open, close, lock, unlock, turn, switch, dim, set, schedule, play, send, email, text, call, order,
        buy, book, remind, wake, download, upload, pull, push, ping, clear, clean, free, flush, increase, decrease,
        resize, expand, change, connect, disconnect, print, drain, cordon, prune, format, snapshot, whitelist,
        blacklist, allow, export, import, reindex, transcode, compact, vacuum, monitor, log (in|into), restart, rerun,
        (take|make) a (snapshot|backup|copy)"""
    )
    + r"(?= \w)"
)
# Without a word about the lab, these open a figure of speech.
EVERYDAY_VERB = re.compile(r"^(start|stop|run|bounce|kill|launch|shut( down)?|spin up|bring up)\b(?= \w)")
LOOKS_LIKE_AN_ORDER = (
    *("start over", "start again", "start from", "start with", "start by", "run me through", "run that by"),
    *("run through", "stop being", "stop worrying", "stop joking", "stop kidding", "stop me if", "stop right there"),
    *("stop the presses", "kick back", "kill time", "kill some time", "bounce an idea", "bounce some ideas"),
    *("remind me what", "remind me how", "remind me who", "remind me why", "call me", "back up a"),
)
LAB = _either(
    _any(
        r"""lab, homelab, servers?, hosts?, machines?, box, nas, rack, cluster, nodes?, services?, containers?, pods?,
        vms?, units?, disks?, drives?, storage, pool, array, raid, zfs, backups?, snapshots?, scrub, cpu, gpu, ram,
        memory, swap, load, temperature, fans?, uptime, network, internet, wifi, router, firewall, vpn, dns, bandwidth,
        latency, ups, battery, certificates?, certs?, logs?, errors?, alerts?, updates?, ports?, ip, database, jobs?,
        cron, timers?,
        (un)?mute\w*, briefing, readings, processes, logged, outage, systems?, docker, kubernetes, website"""
    )
)
PRESENT_STATE = _either(
    _any(
        r"""my, our, we, currently, right now, at the moment, today, tonight, last night, overnight, yesterday,
        this (morning|week), still, yet, running, up, down, online, offline, broken, work, working, healthy, ok,
        all right, fine, wrong, status, crash\w*, fail\w*, die, died, restart\w*, reboot\w*, stopped, everything,
        anything, happened, changed, finish\w*"""
    ),
    r"^tell me (that |if |whether )?the .* (is|are)\b",
)
ABOUT_HELEN = _either(
    _any(r"(did|have|had|will|were|can|could) you, you (did|have|can|could|just|\w+ed), your"),
    r"\b(are|do) you "
    + _any(r"able, allowed, capable, sure, going, have, watch\w*, monitor\w*, control\w*, manage, know how, record\w*"),
)
GENERAL_KNOWLEDGE = _either(
    r"^what (is|are) an? ",
    r"^what (is|are) (?!(it|that|this|everything|anything|wrong|up|new)\b)\w+(?<!ing)( for)?$",
    r"^what does .* (mean|stand for)$",
    r"^what is the (difference|command|best way)\b",
    r"^how (do|can|would|should) (i|you|one) ",
    r"^how (does|do) (?!the |my |our ).* work$",
    r"^(explain|define) (?!why (the|my))",
    r"^who (made|wrote|invented|created) ",
)
ASKS_FOR_TALK = re.compile(
    "^" + _any("tell, explain, define, describe, write, sing, give, suggest, recommend, teach, help, translate")
)
ASKS_TO_SEE = re.compile(
    "^" + _any("tell me, show, check, list, give me, report, describe, summari[sz]e, explain, guess, confirm, verify")
)
