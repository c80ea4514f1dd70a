"""A module for each format, each with a function `render(report)`. They load on demand."""

FORMATS = ("markdown", "latex", "csv", "json", "html")
