package lenient

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

type record struct {
	Name  string
	Count int
	Tags  []string
}

func TestDecode(t *testing.T) {
	for name, tc := range map[string]struct {
		text    string
		want    record
		wantErr string
	}{
		"whole, with a BOM": {text: "\uFEFF" + `{"name":"a","tags":["x"]}`, want: record{Name: "a", Tags: []string{"x"}}},
		"cut in a list":     {text: "{\"name\":\"a\",\n\"tags\":[\"x\",\"y", want: record{Name: "a", Tags: []string{"x"}}, wantErr: "cut off after line 2"},
		"cut after a key":   {text: `{"name":"a","count":`, want: record{Name: "a"}, wantErr: "cut off"},
		"malformed":         {text: `{"name":"a",oops}`, want: record{Name: "a"}, wantErr: "unreadable after line 1"},
		"wrong type":        {text: `{"count":"many","name":"a"}`, want: record{Name: "a"}, wantErr: "unexpected JSON"},
		"empty":             {wantErr: "empty"},
		"an error page":     {text: "<html>", wantErr: "unreadable"},
		"too large":         {text: `{"count":1,"name":"` + strings.Repeat("a", MaxBytes) + `"}`, want: record{Count: 1}, wantErr: "limit of 8 MiB"},
		"too many values":   {text: `{"count":1,"other":[` + strings.Repeat("0,", MaxValues) + `0]}`, want: record{Count: 1}, wantErr: "limit of 200000 values"},
	} {
		t.Run(name, func(t *testing.T) {
			var got record
			_, err := Decode(strings.NewReader(tc.text), &got)
			if (err == nil) != (tc.wantErr == "") || err != nil && !strings.Contains(err.Error(), tc.wantErr) {
				t.Errorf("got error %v, want %q", err, tc.wantErr)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDecodeKeepsTheReadersError(t *testing.T) {
	reset := errors.New("connection reset")
	var got record
	_, err := Decode(io.MultiReader(strings.NewReader(`{"name":"a",`), iotest.ErrReader(reset)), &got)
	if !errors.Is(err, reset) || got.Name != "a" {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestLines(t *testing.T) {
	doc, err := Decode(strings.NewReader("{\n\"tags\": [\n\"a\\nb\",\n\n\"a\\nb\"]}"), &record{})
	if diff := cmp.Diff([]int{3, 5}, doc.Lines("a\nb")); diff != "" || err != nil || doc.Line("absent") != 0 {
		t.Error(diff, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"a":[1,{"b":"c"},[]],"d":{"e":null}}`)
	f.Add(`[{"a":"b","c`)
	f.Fuzz(func(t *testing.T, text string) {
		var got json.RawMessage
		_, err := Decode(strings.NewReader(text), &got)
		if json.Valid([]byte(text)) && err != nil {
			t.Errorf("valid JSON gave %v", err)
		}
		if err == nil && !json.Valid(got) {
			t.Errorf("no error, but got %q", got)
		}
	})
}
