// Package gcs reads runs from Google Cloud Storage, for package artifacts.
// It honors STORAGE_EMULATOR_HOST.
package gcs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"cloud.google.com/go/auth/httptransport"
	"cloud.google.com/go/storage"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

// Options configure a Store.
type Options struct {
	// CredentialsFile is a Google credentials file, such as a service account's
	// key, or artifacts.AmbientCredentials. Without one, requests are anonymous
	// and no credentials are looked for.
	CredentialsFile string
}

// Store implements artifacts.Store.
type Store struct {
	client   func() (*storage.Client, error)
	endpoint string
}

// New returns a Store. It reads the credentials now, so that a wrong file is
// found at once, and makes its client when that is first needed.
func New(opts Options) (*Store, error) {
	httpClient := &http.Client{Transport: singleAttempt{http.DefaultTransport}, CheckRedirect: artifacts.RefuseRedirect}
	if opts.CredentialsFile != "" {
		creds, err := loadCredentials(opts.CredentialsFile)
		if err == nil {
			err = httptransport.AddAuthorizationMiddleware(httpClient, creds)
		}
		if err != nil {
			return nil, fmt.Errorf("loading GCS credentials from %s: %w", opts.CredentialsFile, err)
		}
	}
	connect := func() (*storage.Client, error) {
		// Without WithoutAuthentication the library probes for credentials of its own.
		client, err := storage.NewClient(context.Background(), option.WithHTTPClient(httpClient), option.WithoutAuthentication())
		if err != nil {
			return nil, fmt.Errorf("making a GCS client: %w", err)
		}
		client.SetRetry(storage.WithPolicy(storage.RetryNever))
		return client, nil
	}
	return &Store{client: sync.OnceValues(connect), endpoint: os.Getenv("STORAGE_EMULATOR_HOST")}, nil
}

func loadCredentials(file string) (*auth.Credentials, error) {
	opts := &credentials.DetectOptions{Scopes: []string{storage.ScopeReadOnly}}
	if file == artifacts.AmbientCredentials {
		return credentials.DetectDefault(opts)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var kind struct{ Type credentials.CredType }
	if err := json.Unmarshal(data, &kind); err != nil {
		return nil, err
	}
	return credentials.NewCredentialsFromJSON(kind.Type, data, opts)
}

// List implements artifacts.Store.
func (s *Store) List(ctx context.Context, dir artifacts.Location, depth artifacts.Depth) iter.Seq2[artifacts.File, error] {
	return func(yield func(artifacts.File, error) bool) {
		query := &storage.Query{Prefix: dir.Prefix(), Projection: storage.ProjectionNoACL}
		if depth == artifacts.Shallow {
			query.Delimiter = "/"
		}
		client, err := s.client()
		if err = errors.Join(err, query.SetAttrSelection([]string{"Name", "Size"})); err != nil {
			yield(artifacts.File{}, err)
			return
		}
		objects := client.Bucket(dir.Host).Objects(ctx, query)
		for {
			object, err := objects.Next()
			if err != nil {
				if !errors.Is(err, iterator.Done) {
					yield(artifacts.File{}, translate(err))
				}
				return
			}
			// An object has a Name, and a folder has a Prefix.
			if !yield(artifacts.File{Name: strings.TrimPrefix(object.Name+object.Prefix, query.Prefix), Size: object.Size}, nil) {
				return
			}
		}
	}
}

// Get implements artifacts.Store.
func (s *Store) Get(ctx context.Context, file artifacts.Location, offset int64) (*artifacts.Object, error) {
	client, err := s.client()
	if err != nil {
		return nil, err
	}
	ctx = withSingleAttempt(ctx)
	// GCS ignores the range when it decompresses an object for us, so we take it as it is stored.
	reader, err := client.Bucket(file.Host).Object(file.Path).ReadCompressed(true).NewRangeReader(ctx, offset, -1)
	if err != nil {
		return nil, translate(err)
	}
	return &artifacts.Object{
		Body:    reader,
		Offset:  reader.Attrs.StartOffset,
		Size:    reader.Attrs.Size,
		Version: strconv.FormatInt(reader.Attrs.Generation, 10),
	}, nil
}

// URL implements artifacts.Store.
func (s *Store) URL(file artifacts.Location) string {
	if s.endpoint == "" {
		return file.PublicURL()
	}
	endpoint := strings.TrimSuffix(s.endpoint, "/")
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	return fmt.Sprintf("%s/download/storage/v1/b/%s/o/%s?alt=media", endpoint, file.Host, url.PathEscape(file.Path))
}

func translate(err error) error {
	if errors.Is(err, storage.ErrObjectNotExist) || errors.Is(err, storage.ErrBucketNotExist) {
		return artifacts.StatusError(http.StatusNotFound)
	}
	if response, ok := errors.AsType[*googleapi.Error](err); ok {
		return artifacts.StatusError(response.Code)
	}
	return err
}
