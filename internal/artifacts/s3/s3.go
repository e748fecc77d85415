// Package s3 reads runs from Amazon S3 and compatible servers, for package
// artifacts. It honors AWS_ENDPOINT_URL_S3 and AWS_ENDPOINT_URL.
package s3

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/scalewarden/scalewarden/internal/artifacts"
)

// Options configure a Store.
type Options struct {
	// CredentialsFile is the JSON file of Prow's --s3-credentials-file, or
	// artifacts.AmbientCredentials. As in Prow, a file with no keys means AWS's
	// default chain. Without one, requests are anonymous and no credentials are
	// looked for.
	CredentialsFile string
}

// settings is the content of Prow's credentials file.
type settings struct {
	Region       string `json:"region"`
	Endpoint     string `json:"endpoint"`
	Insecure     bool   `json:"insecure"`
	PathStyle    bool   `json:"s3_force_path_style"`
	AccessKey    string `json:"access_key"`
	SecretKey    string `json:"secret_key"`
	SessionToken string `json:"session_token"`
}

// Store implements artifacts.Store.
type Store struct {
	client   func() *s3.Client
	endpoint string
	// regions maps a bucket to its region, where that is not the configured one.
	regions sync.Map
}

// New returns a Store. It reads the credentials now, so that a wrong file is
// found at once, and makes its client when that is first needed.
func New(opts Options) (*Store, error) {
	conf, provider, err := load(opts.CredentialsFile)
	if err != nil {
		return nil, fmt.Errorf("loading S3 credentials from %s: %w", opts.CredentialsFile, err)
	}
	if conf.Endpoint == "" {
		conf.Endpoint = cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
		conf.PathStyle = conf.PathStyle || conf.Endpoint != ""
	}
	if conf.Endpoint != "" && !strings.Contains(conf.Endpoint, "://") {
		scheme := "https://"
		if conf.Insecure {
			scheme = "http://"
		}
		conf.Endpoint = scheme + conf.Endpoint
	}
	connect := func() *s3.Client {
		options := s3.Options{
			Region:                     cmp.Or(conf.Region, os.Getenv("AWS_REGION"), "us-east-1"),
			Credentials:                provider,
			UsePathStyle:               conf.PathStyle,
			Retryer:                    aws.NopRetryer{},
			HTTPClient:                 &http.Client{CheckRedirect: artifacts.RefuseRedirect},
			ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
		}
		if conf.Endpoint != "" {
			options.BaseEndpoint = &conf.Endpoint
		}
		return s3.New(options)
	}
	return &Store{client: sync.OnceValue(connect), endpoint: conf.Endpoint}, nil
}

func load(file string) (conf settings, provider aws.CredentialsProvider, err error) {
	if file == "" {
		return conf, aws.AnonymousCredentials{}, nil
	}
	if file != artifacts.AmbientCredentials {
		data, err := os.ReadFile(file)
		if err != nil {
			return conf, nil, err
		}
		if err := json.Unmarshal(data, &conf); err != nil {
			return conf, nil, err
		}
	}
	if (conf.AccessKey == "") != (conf.SecretKey == "") {
		return conf, nil, errors.New("access_key and secret_key go together")
	}
	if conf.AccessKey != "" {
		return conf, credentials.NewStaticCredentialsProvider(conf.AccessKey, conf.SecretKey, conf.SessionToken), nil
	}
	ambient, err := config.LoadDefaultConfig(context.Background(), config.WithRegion(conf.Region))
	conf.Region = ambient.Region
	return conf, ambient.Credentials, err
}

// inRegion makes a request in the bucket's region. An s3:// link does not name
// that, but S3 does when it refuses a request that was sent to another.
func inRegion[T any](s *Store, bucket string, request func(option func(*s3.Options)) (T, error)) (T, error) {
	option := func(o *s3.Options) {
		if region, ok := s.regions.Load(bucket); ok {
			o.Region = region.(string)
		}
	}
	output, err := request(option)
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.HTTPStatusCode() != 0 {
		region := refusal.Response.Header.Get("X-Amz-Bucket-Region")
		if status := refusal.HTTPStatusCode(); region != "" && (status == http.StatusMovedPermanently || status == http.StatusBadRequest) {
			s.regions.Store(bucket, region)
			output, err = request(option)
		}
	}
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.HTTPStatusCode() >= http.StatusMultipleChoices {
		err = artifacts.StatusError(refusal.HTTPStatusCode())
	}
	return output, err
}

// List implements artifacts.Store.
func (s *Store) List(ctx context.Context, dir artifacts.Location, depth artifacts.Depth) iter.Seq2[artifacts.File, error] {
	return func(yield func(artifacts.File, error) bool) {
		prefix := dir.Prefix()
		input := &s3.ListObjectsV2Input{Bucket: &dir.Host, Prefix: &prefix}
		if depth == artifacts.Shallow {
			input.Delimiter = new("/")
		}
		pages := s3.NewListObjectsV2Paginator(s.client(), input, func(o *s3.ListObjectsV2PaginatorOptions) { o.StopOnDuplicateToken = true })
		for pages.HasMorePages() {
			page, err := inRegion(s, dir.Host, func(option func(*s3.Options)) (*s3.ListObjectsV2Output, error) {
				return pages.NextPage(ctx, option)
			})
			if err != nil {
				yield(artifacts.File{}, err)
				return
			}
			for _, object := range page.Contents {
				if !yield(artifacts.File{Name: strings.TrimPrefix(aws.ToString(object.Key), prefix), Size: aws.ToInt64(object.Size)}, nil) {
					return
				}
			}
			for _, folder := range page.CommonPrefixes {
				if !yield(artifacts.File{Name: strings.TrimPrefix(aws.ToString(folder.Prefix), prefix)}, nil) {
					return
				}
			}
		}
	}
}

// Get implements artifacts.Store.
func (s *Store) Get(ctx context.Context, file artifacts.Location, offset int64) (*artifacts.Object, error) {
	input := &s3.GetObjectInput{Bucket: &file.Host, Key: &file.Path}
	if offset > 0 {
		input.Range = new(fmt.Sprintf("bytes=%d-", offset))
	}
	output, err := inRegion(s, file.Host, func(option func(*s3.Options)) (*s3.GetObjectOutput, error) {
		return s.client().GetObject(ctx, input, option)
	})
	if err != nil {
		return nil, err
	}
	object := &artifacts.Object{Body: output.Body, Size: -1, Version: aws.ToString(output.ETag)}
	switch {
	case output.ContentRange != nil:
		object.Offset, object.Size = artifacts.ParseContentRange(*output.ContentRange)
	case output.ContentLength != nil:
		object.Size = *output.ContentLength
	}
	return object, nil
}

// URL implements artifacts.Store.
func (s *Store) URL(file artifacts.Location) string {
	if s.endpoint == "" {
		return file.PublicURL()
	}
	path := url.URL{Path: "/" + file.Host + "/" + file.Path}
	return strings.TrimSuffix(s.endpoint, "/") + path.EscapedPath()
}
