"""What a lab looks back on: the audit trail and the dashboard. It stores nothing of its own."""
