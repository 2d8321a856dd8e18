"""What real-component tests share: a scratch home, a scripted model, and Claude Code."""

from .claude import Claude, Session
from .lab import BINARIES, REPO, TARGET, TOOLS, Lab, tool
from .manual import example
from .marks import extra
from .model import MockModel, ToolResult, Turn, call, say
from .server import serve

__all__ = [
    "BINARIES",
    "REPO",
    "TARGET",
    "TOOLS",
    "Claude",
    "Lab",
    "MockModel",
    "Session",
    "ToolResult",
    "Turn",
    "call",
    "example",
    "extra",
    "say",
    "serve",
    "tool",
]
