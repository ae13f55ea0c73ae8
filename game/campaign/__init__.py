"""Steps that the campaign rulesets share."""
