import copy
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdref
from tdref import Episodes
from tdref.problems.episodes import TERMINAL, as_episodes

STEPS = st.tuples(st.integers(0, 9), st.integers(0, 3), st.floats(-1e300, 1e300))
LOGS = st.lists(st.tuples(st.lists(STEPS, max_size=5), st.integers(TERMINAL, 9)), max_size=6)
quickly = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def build(log):
    return Episodes.from_lists([steps for steps, _ in log], [final for _, final in log])


def unbuild(episodes):
    return list(zip(episodes.triples(), episodes.final_states.tolist()))


@quickly
@given(LOGS)
def test_lists_arrays_and_copies_all_hold_the_same_log(log):
    episodes = build(log)
    columns = episodes.states, episodes.actions, episodes.rewards, episodes.lengths
    for same in (
        episodes,
        Episodes.from_arrays(*columns, episodes.final_states),
        as_episodes(list(episodes)),
        pickle.loads(pickle.dumps(episodes)),
        copy.deepcopy(episodes),
    ):
        assert unbuild(same) == log
        assert not any(array.flags.writeable for array in same.arrays)
        assert all(array.flags.c_contiguous for array in same.arrays)


@quickly
@given(LOGS, st.slices(6))
def test_episodes_slice_like_a_list(log, key):
    assert unbuild(build(log)[key]) == log[key]


@quickly
@given(LOGS)
def test_next_states_stay_inside_their_episode(log):
    paths = [[*(state for state, _, _ in steps), final] for steps, final in log]
    assert build(log).next_states.tolist() == [state for path in paths for state in path[1:]]
    assert build(log).num_states == max((max(path) + 1 for path in paths), default=0)


def test_episodes_are_picked_by_index_list_or_mask():
    episodes = Episodes.from_lists([[(0, 1)], [], [(2, 3), (4, 5)]], [None, None, 7])
    assert (len(episodes[-1]), episodes[-1].final_state) == (2, 7)
    assert episodes[[2, 0, 2]].pairs() == [[(2, 3), (4, 5)], [(0, 1)], [(2, 3), (4, 5)]]
    assert episodes[episodes.lengths == 1].pairs() == [[(0, 1)]]
    assert not episodes[1:].has_actions
    with pytest.raises(IndexError):
        episodes[3]


def test_nothing_can_change_episodes_once_they_are_validated():
    states = np.array([0, 1])
    episodes = Episodes.from_arrays(states, states, [1.0, 2.0], [2])
    states[0] = -1
    assert episodes.triples() == [[(0, 0, 1), (1, 1, 2)]]
    with pytest.raises(ValueError, match="read-only"):
        episodes.states[0] = -1
    with pytest.raises(AttributeError):
        episodes.states = states
    with pytest.raises(TypeError, match="from_lists"):
        Episodes(states)


def test_a_large_id_beside_a_float_one_keeps_its_digits():
    assert as_episodes([[(2**60 + 1, 0), (1.0, 0)]]).states.tolist() == [2**60 + 1, 1]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"lengths": [1, 1]}, ValueError, "lengths add up to 2 steps, but states has 3"),
        ({"lengths": [4, -1]}, ValueError, "episode 1: the length must not be negative"),
        ({"lengths": [2**62] * 4 + [3]}, ValueError, "lengths add up to"),
        ({"rewards": [1, 2]}, ValueError, "but rewards has 2 entries"),
        ({"states": [[0, 1, 2]]}, ValueError, "states must be one flat array"),
        ({"states": [[0], [1, 2]]}, ValueError, "states must be one flat array"),
        ({"states": [0, 1, -1]}, ValueError, "episode 1, step 1: the state must not be negative"),
        ({"states": np.array([0, 1, 2**63], np.uint64)}, ValueError, "step 1: the state is out of"),
        ({"states": [0, 1.5, 2]}, ValueError, "episode 1, step 0: the state must be a whole"),
        ({"actions": [0, 0, np.inf]}, ValueError, "episode 1, step 1: the action must be a whole"),
        ({"actions": [0, 0, "left"]}, TypeError, "episode 1, step 1: the action must be a number"),
        ({"rewards": [0, np.nan, 0]}, ValueError, "episode 1, step 0: the reward must be finite"),
        ({"rewards": [0, None, 0]}, TypeError, "episode 1, step 0: the reward must be a number"),
        ({"rewards": [1j, 0, 0]}, TypeError, "episode 0, step 0: the reward must be a number"),
        ({"final_states": [0]}, ValueError, "final_states has 1 entries for 2 episodes"),
        ({"final_states": [None, -2]}, ValueError, "episode 1: the final state must not be neg"),
        ({"final_states": [False, True]}, TypeError, "not True or False"),
    ],
)
def test_bad_arrays_are_named_with_their_place(change, error, message):
    good = {"states": [0, 1, 2], "actions": [0, 0, 0], "rewards": [1, 2, 3], "lengths": [1, 2]}
    with pytest.raises(error, match=message):
        Episodes.from_arrays(**good | change)


@pytest.mark.filterwarnings("error")
def test_columns_may_be_generators_or_half_precision():
    episodes = Episodes.from_arrays(np.array([1, 2], np.float16), None, iter([3, 4]), iter([2]))
    assert episodes.pairs() == [[(1, 3.0), (2, 4.0)]]


@pytest.mark.parametrize("width", [2, 3])
def test_long_lists_read_back_whole_and_a_late_fault_is_located(width):
    lengths = [0, 20_000, 0, 0, 7, *[300] * 100, 0]
    lists = [[(k, t % 3, t / 4)[-width:] for t in range(n)] for k, n in enumerate(lengths)]

    episodes = Episodes.from_lists(lists)

    assert (episodes.triples() if width == 3 else episodes.pairs()) == lists
    for bad in (0, -1, 0.0), (0, 0.5, 0.0), (0, 0, np.nan), (0, 0, "1"):
        lists[90][5] = bad[-width:]
        with pytest.raises((ValueError, TypeError), match="episode 90, step 5"):
            Episodes.from_lists(lists)
    lists[90][5] = (0, 0, 0, 0.0)
    with pytest.raises(ValueError, match="episode 90, step 5: expected"):
        Episodes.from_lists(lists)


def test_rows_kept_as_dictionaries_are_refused():
    with pytest.raises(TypeError, match="episode 1, step 0: expected a"):
        Episodes.from_lists([[], [{0: 4, 1: 1, 2: 0.5}]])
    with pytest.raises(TypeError, match="episode 0, step 1: expected a"):
        Episodes.from_lists([[(3, 1, 1.0), {0: 4, 1: 1, 2: 0.5}]])


def test_masked_entries_are_refused_and_an_empty_mask_is_not():
    rewards = np.ma.masked_equal([1.0, -999.0], -999.0)
    with pytest.raises(ValueError, match="rewards has masked entries"):
        Episodes.from_arrays([0, 0], None, rewards, [2])
    with pytest.raises(ValueError, match="rewards has masked entries"):
        tdref.lambda_returns(rewards, [0, 0, 0], gamma=1, lam=1)

    assert Episodes.from_arrays([0], None, rewards[:1], [1]).rewards.tolist() == [1.0]
