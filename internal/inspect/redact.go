package inspect

import (
	"reflect"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert"
)

// redactAll redacts every string in d. It walks the value instead of naming the
// fields, so that a field that is added later cannot be forgotten.
func redactAll(d *diagnose.Diagnosis, r *inert.Redactor) {
	// An operator's pattern for hexadecimal secrets must not break what is only compared.
	fingerprint, keys, run := d.Fingerprint, d.Errors, d.Run
	d.Errors = nil
	redactValue(reflect.ValueOf(d), r)
	d.Fingerprint, d.Errors = fingerprint, keys
	d.Run.BuildID, d.Run.HeadSHA, d.Run.BaseSHA = run.BuildID, run.HeadSHA, run.BaseSHA
}

func redactValue(v reflect.Value, r *inert.Redactor) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 {
			v.SetString(r.Redact(v.String()))
		}
	case reflect.Pointer:
		redactValue(v.Elem(), r)
	case reflect.Slice:
		for i := range v.Len() {
			redactValue(v.Index(i), r)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				redactValue(field, r)
			}
		}
	default:
	}
}
