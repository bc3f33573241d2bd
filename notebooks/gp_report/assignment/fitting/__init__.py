"""The assignment's models, fitted from several starts and scored on held-out cases."""
