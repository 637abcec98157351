"""Collections in which every text has many near neighbours: log lines, filled-in templates and retyped sentences."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

_ONE_TEMPLATE = "{time} request {id} from {address} finished with status {status} in {number} ms"
_LOG_TEMPLATES = (
    "Accepted password for {user} from {address} port {port}",
    "Failed password for invalid user {user} from {address} port {port}",
    "Connection to {host} closed after {number} seconds",
    "Connection from {address} was reset by the peer",
    "Received block {id} of size {port} from {address}",
    "Deleting block {id} from the disk of {host}",
    "Verification succeeded for block {id}",
    "Worker {small} exited with code {status}",
    "Worker {small} started on {host} with process id {port}",
    "Disk usage on {host} reached {small}%",
    "Job {id} finished in {number} ms",
    "Job {id} failed. Retrying in {small} seconds.",
    "User {user} logged in from {address}",
    "User {user} logged out after {number} minutes",
    "Cache miss for key {id}",
    "Evicted {number} entries from the cache",
    "The query took {number} ms and returned {small} rows",
    "Could not reach {host} after {small} attempts",
    "GET /api/orders/{port} returned {status} in {number} ms",
    "POST /api/users/{port}/avatar returned {status}",
    "Payment of ${number} for order {port} was declined",
    "Order {port} was shipped to {user}",
    "The certificate of {host} expires in {small} days",
    "Garbage collection freed {number} MB in {small} ms",
    "Replica {host} is {number} seconds behind the primary",
    "Sent {number} messages to queue {small}",
    "Session {id} expired",
    "Health check passed on {host}",
    "Rate limit exceeded for client {address}",
    "Backup {id} completed. Wrote {number} files.",
)
_USERS = ("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan", "judy", "root", "admin")
_GREETINGS = ("Hi, ", "Hello, ", "Hey, ", "Hi! ", "Good morning. ")
_THANKS = (" Thanks.", " Thank you!", " Thanks in advance.")


def _fields(random: Random, line: int) -> dict[str, object]:
    return {
        "time": datetime(2024, 3, 14) + timedelta(seconds=3 * line + random.randrange(3)),
        "id": f"{random.getrandbits(32):08x}",
        "address": f"10.{random.randrange(4)}.{random.randrange(256)}.{random.randrange(256)}",
        "status": random.choice((200, 200, 200, 201, 404, 500)),
        "number": random.randrange(1, 5000),
        "small": random.randrange(1, 100),
        "port": random.randrange(1024, 65536),
        "user": random.choice(_USERS),
        "host": f"node-{random.randrange(200)}",
    }


def _filled(templates: Sequence[str], count: int) -> list[str]:
    random = Random(0)
    return [random.choice(templates).format_map(_fields(random, line)) for line in range(count)]


def one_template(count: int) -> list[str]:
    """Each line has its own time, id and numbers, and so its own meaning."""
    return _filled([_ONE_TEMPLATE], count)


def log_lines(count: int) -> list[str]:
    """Thirty templates, two of them of two sentences."""
    return _filled(_LOG_TEMPLATES, count)


def stamped_log_lines(count: int) -> list[str]:
    return _filled([f"{{time}} INFO {template}" for template in _LOG_TEMPLATES], count)


def numbered_notices(count: int) -> list[str]:
    """One sentence, in which one number changes."""
    return [f"Your order number {10_000 + at} has been shipped and will arrive soon." for at in range(count)]


def _with_typo(text: str, random: Random) -> str:
    at = random.randrange(len(text) - 1)
    if not text[at : at + 2].isalpha():
        return text
    return (
        text[:at]
        + random.choice((text[at + 1] + text[at], text[at + 1], text[at] + text[at : at + 2]))
        + text[at + 2 :]
    )


def _retyped(text: str, random: Random) -> str:
    if random.random() < 0.5:
        text = _with_typo(text, random)
    if random.random() < 0.3:
        text = random.choice((str.lower, str.upper, str.title))(text)
    if random.random() < 0.4:
        text = text.rstrip(".?!") + random.choice(("", "!", "...", "!!", " ."))
    if random.random() < 0.2:
        words = text.split(" ")
        words[random.randrange(len(words))] += " "
        text = " ".join(words)
    if random.random() < 0.15:
        text = random.choice(_GREETINGS) + text
    if random.random() < 0.1:
        text += random.choice(_THANKS)
    return text


def retyped(sentences: Sequence[str], count: int) -> list[str]:
    """Copies of the sentences, with changes of case, punctuation and spacing, typos and greetings."""
    random = Random(0)
    return [_retyped(random.choice(sentences), random) for _ in range(count)]
