"""The public API. It checks what callers pass, and leaves the interfaces inside free to change."""
