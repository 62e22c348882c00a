"""Aids beside rendering: contact sheets, and tables for ROMs and microcontrollers."""
