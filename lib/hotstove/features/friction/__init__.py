"""Where the agents of one project blocked each other, waited or repeated themselves."""
