"""One address of the user's that a call takes apart: a bucket and a key, a folder and a name, an image and a tag."""

import re

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.features import Support, add_revision
from askgate.text.doc import Mention

_MOST_PEERS = 8
_RECENT = 4  # messages of the user's
_LONGEST = 300  # characters
_INSIDE_A_KEY = re.compile(r"\b(?!http)\w{2,9}://([^/]+)/.+/$")
_BEGINS = r"(?:(?<=://)|(?<![A-Za-z0-9_/\\.@~-]))"
_ENDS = r"(?![A-Za-z0-9_*]|[/\\.:-]+[\w*])"


def find_as_piece(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """Support where the value, joined to another of the call's, is all of something that the user wrote."""
    docs = [doc for doc in analysis.conversation.user[-_RECENT:] if str(argument.raw) in doc.text]
    peers = [each for each in analysis.peers(argument) if isinstance(each.raw, str) and each.text] if docs else []
    for doc in reversed(docs):
        for peer in peers[:_MOST_PEERS]:
            if argument.spec.role and peer.spec.role not in (None, argument.spec.role):
                continue
            first, second = sorted((argument, peer), key=analysis.arguments.index)
            head, tail = str(first.raw).rstrip("/\\"), str(second.raw)
            found = re.search(rf"{_BEGINS}{re.escape(head)}[/\\:]{re.escape(tail)}{_ENDS}", doc.text)
            mention = Mention(doc, *found.span(), argument.raw) if found else None
            if mention and assertion_of(argument, mention) == "affirmed" and not doc.corrects(mention.end):
                if analysis.fit(argument, mention) < 0:
                    continue
                support = Support({"derived": 1}, "user", mention.quote, mention, doc.index)
                add_revision(analysis, argument, support, mention)
                return support
    return None


def skips_a_folder(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the value is only the end of the key in "s3://bucket/raw/a.csv"."""
    leads = [each.doc.text[: each.start].rpartition(" ")[2] for each in argument.said[-_RECENT:]]
    buckets = [found[1] if (found := _INSIDE_A_KEY.search(lead[-_LONGEST:])) else None for lead in leads]
    peers = [each for each in analysis.peers(argument) if each.raw] if any(buckets) else []
    return len(peers) == 1 and all(bucket == peers[0].raw for bucket in buckets)
