package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// installCRDs takes the CRDs from the modules that the programs were built from.
func (c *Cluster) installCRDs() error {
	for _, source := range []struct{ toolModule, module, file string }{
		{"test/e2e/prow", "sigs.k8s.io/prow", "config/prow/cluster/prowjob-crd/prowjob_customresourcedefinition.yaml"},
		{"test/e2e/boskos", "sigs.k8s.io/boskos", "deployments/base/crd.yaml"},
	} {
		list := exec.Command("go", "list", "-C", filepath.Join(c.root, source.toolModule), "-m", "-f", "{{.Dir}}", source.module)
		list.Stderr = os.Stderr
		dir, err := list.Output()
		if err != nil {
			return fmt.Errorf("find module %s: %w", source.module, err)
		}
		manifest, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), source.file))
		if err != nil {
			return err
		}
		if err := c.create(manifest); err != nil {
			return err
		}
	}
	return c.await("the CRDs are served", func() bool {
		for _, kind := range []schema.GroupVersionKind{
			{Group: "prow.k8s.io", Version: "v1", Kind: "ProwJobList"},
			{Group: "boskos.k8s.io", Version: "v1", Kind: "ResourceObjectList"},
			{Group: "boskos.k8s.io", Version: "v1", Kind: "DRLCObjectList"},
		} {
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(kind)
			if c.client.List(context.Background(), &list) != nil {
				return false
			}
		}
		return true
	})
}

// kustomizing guards kustomize, which keeps its schema in globals.
var kustomizing sync.Mutex

// kustomize renders a folder of deploy/.
func (c *Cluster) kustomize(overlay string) ([]byte, error) {
	kustomizing.Lock()
	defer kustomizing.Unlock()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(c.root, "deploy", overlay))
	if err != nil {
		return nil, fmt.Errorf("kustomize deploy/%s: %w", overlay, err)
	}
	return resources.AsYaml()
}

// create creates a manifest's objects in order, and refuses unknown fields. Cluster-wide objects are shared between sites.
func (c *Cluster) create(manifest []byte) error {
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest))
	for {
		var object unstructured.Unstructured
		switch err := decoder.Decode(&object.Object); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("read a manifest: %w", err)
		case object.Object == nil:
			continue
		}
		err := c.client.Create(context.Background(), &object, client.FieldValidation("Strict"))
		if client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("create %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
}
