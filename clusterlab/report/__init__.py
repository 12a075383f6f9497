"""Taking results away: memberships, scripts that repeat them, and an HTML report."""
