package postgres

import (
	"database/sql/driver"
	"strings"

	"github.com/google/uuid"
)

// IDs makes ids one uuid[] parameter of a gorm query, as in "id = ANY (?)". gorm
// would spread a slice over many, and so prepare a statement for every length.
func IDs[ID ~[16]byte](ids []ID) driver.Valuer {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = uuid.UUID(id).String()
	}
	return arrayLiteral("{" + strings.Join(names, ",") + "}")
}

type arrayLiteral string

func (a arrayLiteral) Value() (driver.Value, error) { return string(a), nil }
