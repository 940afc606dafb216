"""What every layer needs: errors, quoting, text and storage."""
