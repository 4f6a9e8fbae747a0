"""A thread's messages: matching them with the host's, finding them again, and shortening them."""
