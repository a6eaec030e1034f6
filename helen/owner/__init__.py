"""What an owner sets Helen up with: a first configuration, fences, the service and a check-up."""
