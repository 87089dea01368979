"""Documentation and completion, from the records and `##` comments."""
