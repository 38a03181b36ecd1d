"""The player: JavaScript that shows a Scene, in whichever host."""
