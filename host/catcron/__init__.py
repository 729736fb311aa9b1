"""Cron and unattended LLM agents for userscripts."""

__version__ = "0.2.0"
