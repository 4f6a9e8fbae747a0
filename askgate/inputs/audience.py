"""Where a request is made and by whom, as a host gives them."""

from collections.abc import Collection, Mapping
from typing import Any

Scope = Mapping[str, Any] | None
Access = str | Collection[str] | None
