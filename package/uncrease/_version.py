"""The version number."""

VERSION = "0.4.0"
