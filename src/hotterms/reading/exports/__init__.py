"""Exports of chat and social programs. Each module knows one program's layout, and gives its messages as rows."""
