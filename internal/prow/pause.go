package prow

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalewarden/scalewarden/internal/pool"
)

const (
	// PoolsConfigMap holds each pool's PoolState, under the pool's name.
	PoolsConfigMap = "scalewarden-pools"

	poolStateVersion = 1
	saveAttempts     = 5
)

// PoolState is what admins have ordered for a pool. It has no job to live on.
type PoolState struct {
	Pause *pool.Pause `json:"pause,omitempty"`
	// Comment and Index identify the last command that was obeyed. GitHub's
	// comment IDs grow, so a repeated or overtaken command can be told by them.
	Comment int64 `json:"comment,omitempty"`
	Index   int   `json:"index,omitempty"`
}

type storedPoolState struct {
	Version int `json:"v"`
	PoolState
}

// PoolState reads a pool's state from the API server.
func (c *Cluster) PoolState(ctx context.Context, name string) (PoolState, error) {
	_, state, err := c.readPoolState(ctx, name)
	return state, err
}

// UpdatePoolState lets change edit a pool's state, and saves it if change
// returns true. After a conflict, change is called again.
func (c *Cluster) UpdatePoolState(ctx context.Context, name string, change func(*PoolState) bool) error {
	for attempt := 1; ; attempt++ {
		cm, state, err := c.readPoolState(ctx, name)
		if err != nil || !change(&state) {
			return err
		}
		text, err := json.Marshal(storedPoolState{poolStateVersion, state})
		if err != nil {
			return fmt.Errorf("encode the state of pool %s: %w", name, err)
		}
		if c.dryRun {
			c.log.Info("Dry run: would save a pool's state", "pool", name, "state", string(text))
			return nil
		}
		if cm.Data == nil {
			cm.Data = map[string]string{}
		}
		cm.Data[name] = string(text)
		err = c.api.SaveConfigMap(ctx, cm)
		if err == nil {
			return nil
		}
		if raced := apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err); !raced || attempt == saveAttempts {
			return fmt.Errorf("save the state of pool %s in ConfigMap %s: %w", name, PoolsConfigMap, markRefusal(err))
		}
	}
}

// markRefusal tells a denial by RBAC or by a policy from an outage.
func markRefusal(err error) error {
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

func (c *Cluster) readPoolState(ctx context.Context, name string) (*corev1.ConfigMap, PoolState, error) {
	cm, err := c.api.ConfigMap(ctx, PoolsConfigMap)
	if apierrors.IsNotFound(err) {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: PoolsConfigMap}}, PoolState{}, nil
	} else if err != nil {
		return nil, PoolState{}, fmt.Errorf("read ConfigMap %s: %w", PoolsConfigMap, markRefusal(err))
	}
	text, ok := cm.Data[name]
	if !ok {
		return cm, PoolState{}, nil
	}
	var stored storedPoolState
	if err = json.Unmarshal([]byte(text), &stored); err == nil && stored.Version != poolStateVersion {
		err = fmt.Errorf("it has version %d, and this build reads %d", stored.Version, poolStateVersion)
	}
	if err != nil {
		return nil, PoolState{}, fmt.Errorf("read key %s of ConfigMap %s (deleting the key resumes the pool): %w", name, PoolsConfigMap, err)
	}
	return cm, stored.PoolState, nil
}
