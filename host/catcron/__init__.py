"""Cron and unattended LLM agents for userscripts."""

__version__ = "0.1.0"
