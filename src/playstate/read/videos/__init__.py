"""What a user says about a match's videos: where the periods begin, and marks on the pitch."""
