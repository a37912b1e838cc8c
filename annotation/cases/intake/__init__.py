"""How cases and images come in by themselves: from a spreadsheet, and from a watched folder."""
