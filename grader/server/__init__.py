"""The web server: sheets with readings as you type, marks at once, practice and staff pages."""

from typing import Any

Json = dict[str, Any]
