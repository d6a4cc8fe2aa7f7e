package postgres

import (
	"strings"
	"sync"

	"gorm.io/gorm/schema"
)

var models sync.Map

// Columns lists a model's stored columns, for a query's result. Use it in place of *: a prepared
// statement fails when a migration changes the shape of its result. It panics if Model is not a model.
func Columns[Model any]() string {
	model, err := schema.Parse(new(Model), &models, schema.NamingStrategy{})
	if err != nil {
		panic(err)
	}
	var columns []string
	for _, name := range model.DBNames {
		if model.FieldsByDBName[name].Creatable {
			columns = append(columns, `"`+name+`"`)
		}
	}
	return strings.Join(columns, ", ")
}
