package record

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// translatedStarts are the first words of the commonest messages in the languages that
// leave "LOG" as it is: German, French, Spanish, Italian and Portuguese.
//
//nolint:misspell // no English
var translatedStarts = []string{
	"Anweisung: ", "Datenbanksystem ", "Checkpoint ", "Verbindung ", "automatisches ", "Prozess ",
	"instruction : ", "le système ", "début du ", "checkpoint terminé", "connexion ", "VACUUM automatique", "le processus ",
	"sentencia: ", "el sistema ", "empezando ", "vacuum automático", "el proceso ", "archivo temporal",
	"istruzione: ", "il database ", "inizio checkpoint", "connessione ", "vacuum automatico", "il processo ", "file temporaneo",
	"comando: ", "sistema de banco", "limpeza automática", "arquivo temporário",
}

// isTranslated looks at a message that is none of the known ones in English.
//
//	Dauer: 0.412 ms  Anweisung: SELECT 1
//	durée : 0.412 ms, instruction : SELECT 1
func isTranslated(firstWord, message []byte) bool {
	if slices.ContainsFunc(firstWord, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return true
	}
	return bytes.Equal(firstWord, []byte("Dauer:")) || bytes.Equal(firstWord, []byte("durata:")) ||
		slices.ContainsFunc(translatedStarts, func(start string) bool { _, found := cutPrefix(message, start); return found })
}
