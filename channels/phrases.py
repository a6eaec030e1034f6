"""The standing phrases: the same bytes every time."""

from enum import Enum

COMPUTED = "computed, not measured"
UNVERIFIED = "Unverified, from the language model:"


class Phrase(Enum):
    """Each has its advisory and its telemetry."""

    NEVER = "I never do that, whoever asks and however they ask. I have done none of it.", "REFUSED · never"
    UNWIRED = "That action or name is not wired up, so I did nothing.", "REFUSED · not wired up"
    LATER = (
        "I can't act at a set time or on a condition, so I did nothing. Ask me when you want it done.",
        "REFUSED · no timers or conditions",
    )
    NO_READING = "I have no way to check that, and I won't guess.", "UNKNOWN · no such reading"
    NOT_AN_ORDER = "I did not take that as an order, so I did nothing.", "NO ACTION · no order"
    NO_CONVERSATION = "I have no answer to that, because conversation is switched off.", "NO ACTION · conversation off"
    TOO_LONG = "That is over a thousand characters long, so I did nothing.", "REFUSED · too long"
    NOT_CAUGHT = "I did not catch that. Could you say it again?", "NO ACTION · unclear"
    YES_OR_NO = "I have done nothing yet. Was that a yes or a no?", "NO ACTION · CONFIRM?"
    ANSWER_NOT_CAUGHT = "I did not catch that, so I did nothing. Give the order again.", "NO ACTION · unclear"
    NOTHING_PENDING = "Nothing is waiting to be confirmed, so I did nothing.", "NO ACTION · nothing pending"
    EXPIRED = "That question has expired, so I did nothing. Give the order again.", "NO ACTION · expired"
    WITHDRAWN = "I have dropped it and done nothing.", "NO ACTION · withdrawn"
    ASK_AGAIN = (
        "I had asked you to confirm an action, and have now dropped it. Give the order again.",
        "NO ACTION · withdrawn",
    )
    ACKNOWLEDGED = "All right.", "NO ACTION"
    CANNOT_CALL_BACK = "An action is already under way, and I can't call it back.", "NO ACTION · action under way"
    NOTHING_SAID = "I have not said anything yet.", "NO EARLIER REPLY"
    NOTHING_MORE = "That is all I have on it.", "NOTHING MORE"
    NO_READING_GIVEN = "My last answer held no reading.", "NO EARLIER READING"
    ON_SCREEN = "It is on screen.", "ON SCREEN"
    NOT_RECORDED = "I could not write to my record, so I did not run it.", "NO ACTION · state file unwritable"
    BROKE = "Something went wrong inside me, so take nothing as done. My log has the error.", "UNKNOWN · internal error"
    MODEL_FAILED = "The language model gave no usable answer.", "NO ANSWER · model"
    WITHHELD = "I withheld the model's answer, because it made a claim that it cannot know.", "WITHHELD · model"
    WOULD_SPREAD = "That would reach a unit that does not allow it, so I did nothing.", "REFUSED · would spread"
    WOULD_STOP_ME = "That would stop me too, and I never stop myself, so I did nothing.", "REFUSED · would stop Helen"
    SPREAD_UNKNOWN = "I could not see what else that would reach, so I did nothing.", "NO ACTION · dependencies unread"
    SPREAD_GREW = (
        "That would now reach more than I told you, so I did nothing. Give the order again.",
        "NO ACTION · dependencies changed",
    )
    NO_MAC = "I can't wake that machine, because the configuration has no MAC address for it.", "NO ACTION · no mac"
    NOT_SENT = "I could not send the wake-up packet. My log has the error.", "FAILED · wake-up packet"
    NOTHING_TO_MUTE = "I see nothing wrong just now, so I muted nothing.", "NO ACTION · nothing to mute"
    NO_NOTES = "No folder of notes is set up.", "NO NOTES"

    def __init__(self, advisory: str, telemetry: str) -> None:
        self.advisory, self.telemetry = advisory, telemetry
