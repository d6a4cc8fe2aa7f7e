package directkit

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

const maxBodyBytes = 64 << 10

var validate = newValidator()

func newValidator() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(func(field reflect.StructField) string {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return name
	})
	// A holder with several nationalities lists them with commas.
	err := v.RegisterValidation("countries", func(field validator.FieldLevel) bool {
		return v.Var(strings.Split(field.Field().String(), ","), "dive,iso3166_1_alpha3") == nil
	})
	if err != nil {
		panic(err)
	}
	return v
}

// fieldCodes are the fields whose faults Lemonway has a code of their own for.
var fieldCodes = map[string]books.Code{
	"email":        books.CodeEmailFormat,
	"phoneNumber":  books.CodePhoneFormat,
	"mobileNumber": books.CodePhoneFormat,
}

// readBody decodes and validates a JSON body. Like Lemonway, it ignores unknown fields and the case of names.
func (c *call) readBody(into any) error {
	body, err := io.ReadAll(io.LimitReader(c.http.Request.Body, maxBodyBytes+1))
	if err != nil {
		return badInput("The body could not be read")
	}
	if len(body) > maxBodyBytes {
		return &rejection{http.StatusRequestEntityTooLarge, errorBody{books.CodeBadInput, "The body is larger than 64 KiB"}}
	}
	if err := json.Unmarshal(body, into); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			name := mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:]
			return badInput("The field %s must be of type %s", name, mistyped.Type.Kind())
		}
		return badInput("The body is not a JSON object")
	}
	err = validate.Struct(into)
	if invalid, ok := errors.AsType[validator.ValidationErrors](err); ok {
		return describe(invalid[0])
	}
	return err
}

func describe(field validator.FieldError) error {
	if field.Tag() == "required" {
		return badInput("The field %s is required", field.Field())
	}
	rejected := badInput("The field %s breaks the rule %s", field.Field(), strings.TrimSuffix(field.Tag()+"="+field.Param(), "="))
	if code, special := fieldCodes[field.Field()]; special {
		rejected.body.Code = code
	}
	return rejected
}
