"""From sound to a sentence: microphone, wake word, end of speech, transcription."""
