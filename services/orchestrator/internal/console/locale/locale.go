// Package locale holds the console's words in French and English, and writes figures and dates as each does.
package locale

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/language"
)

//go:embed en.json fr.json
var catalogues embed.FS

// The languages.
var (
	English = load("en", ",", ".")
	French  = load("fr", "\u202f", ",")
)

var matcher = language.NewMatcher([]language.Tag{language.English, language.French})

// Locale is one language.
type Locale struct {
	Tag                string
	thousands, decimal string
	words              map[string]string
}

func load(tag, thousands, decimal string) *Locale {
	l := &Locale{Tag: tag, thousands: thousands, decimal: decimal}
	content, err := catalogues.ReadFile(tag + ".json")
	if err := cmp.Or(err, json.Unmarshal(content, &l.words)); err != nil {
		panic(err)
	}
	return l
}

// For picks the language that an Accept-Language header prefers, or else English.
func For(accepted string) *Locale {
	_, index := language.MatchStrings(matcher, accepted)
	return []*Locale{English, French}[index]
}

// Has reports whether the catalogue has a key.
func (l *Locale) Has(key string) bool { return l.words[key] != "" }

// Text formats the catalogue's entry as fmt.Sprintf does.
func (l *Locale) Text(key string, args ...any) string {
	return fmt.Sprintf(cmp.Or(l.words[key], key), args...)
}

// Name translates one of a group's values, such as a status. One that callers of the API made up stays as it is.
func (l *Locale) Name(group, value string) string {
	return cmp.Or(l.words[group+"."+strings.ToLower(value)], value)
}

var holderName = regexp.MustCompile(`(?s)^(.*) \((\w+)\)$`)

// Holder splits an account's name, as the back office gives it, into who holds it and its type.
func (l *Locale) Holder(name string) (holder, accountType string) {
	parts := holderName.FindStringSubmatch(name)
	switch {
	case parts == nil:
		return l.Sentence(name), ""
	case parts[1] == "Platform":
		parts[1] = l.Text("account.platform")
	}
	return parts[1], l.Name("accountType", parts[2])
}
