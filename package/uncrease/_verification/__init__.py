"""Checking the native core against the reference, and both against the golden hashes."""

from uncrease._verification.report import Check, Report, verify

__all__ = ["Check", "Report", "verify"]
