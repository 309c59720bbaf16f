"""Checks that a world keeps the contract, and that its picture is what the rules of its game predict."""
