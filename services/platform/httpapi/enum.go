package httpapi

import "github.com/danielgtaylor/huma/v2"

// Enum is the schema of a string type that has only these values.
func Enum[Value ~string](values ...Value) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}
