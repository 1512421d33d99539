"""Exact answers by linear algebra: the judge of every learning algorithm in the course."""

import numpy as np
from numpy.typing import ArrayLike

from tdref.problems.elimination import new_systems, solve
from tdref.problems.graphs import Mask, communicating_classes, reachable, reaching, within
from tdref.problems.mdp import MDP, policy_for, require_mdp
from tdref.problems.moves import add_moves, add_next_values, improve, sums_over_actions, write_exits
from tdref.problems.policies import no_coverage, takes_every_action
from tdref.problems.series import TOO_RARE, nonnegative_sum
from tdref.problems.validation import Floats, Ints, all_finite, read_only, unit_interval

# The matrices are dense: this many states take 1.8 GB each.
MOST_STATES = 15_000


def markov_chain(mdp: MDP, policy: ArrayLike) -> tuple[Floats, Floats]:
    """The transition matrix P and the expected rewards r of following `policy`.

        P[s, s2] = Σ_a π(a|s) p(s2|s, a)        r[s] = Σ_a π(a|s) E[R | s, a]

    A row of P sums to the chance that the episode goes on. r includes the steps that end it.

    >>> from tdref import tasks
    >>> markov_chain(tasks.one_state_loop().mdp, [[1, 0]])
    (array([[0.9]]), array([0.1]))
    """
    policy = policy_for(mdp, "policy", policy)
    return transition_matrix(mdp, policy), sums_over_actions(policy, mdp.mean_rewards)


def state_values(mdp: MDP, policy: ArrayLike, *, gamma: float) -> Floats:
    """v_π, the solution of the Bellman equation v = r + γ P v (Sutton & Barto 2018, §3.5).

    With γ = 1, every state must be able to reach an ending.

    >>> from tdref import tasks
    >>> state_values(tasks.corridor(3).mdp, [[1], [1], [1]], gamma=0.5)
    array([0.25, 0.5 , 1.  ])
    """
    policy, gamma = policy_for(mdp, "policy", policy), unit_interval("gamma", gamma)
    return policy_values(mdp, policy, gamma)


def action_values(mdp: MDP, policy: ArrayLike, *, gamma: float) -> Floats:
    """q_π(s, a) = E[R + γ v_π(S') | s, a], as an [S, A] table.

    >>> from tdref import tasks
    >>> action_values(tasks.one_state_loop().mdp, [[1, 0]], gamma=1)
    array([[1., 0.]])
    """
    values = state_values(mdp, policy, gamma=gamma)
    return one_step_values(mdp, values, float(gamma))


def state_visits(mdp: MDP, policy: ArrayLike) -> Floats:
    """The expected visits to each state in one episode, d = start + Pᵀ d.

    If episodes never end, it is the long-run share of the steps instead, which sums to 1.

    >>> from tdref import tasks
    >>> state_visits(tasks.one_state_loop().mdp, [[1, 0]])
    array([10.])
    """
    return _visits(mdp, policy_for(mdp, "policy", policy))


def optimal_policy(mdp: MDP, *, gamma: float) -> Floats:
    """A deterministic optimal policy, by policy iteration (Sutton & Barto 2018, §4.3).

    With γ = 1 it is the best of the policies that always terminate.

    >>> from tdref import tasks
    >>> optimal_policy(tasks.one_state_loop().mdp, gamma=1)
    array([[1., 0.]])
    """
    require_mdp(mdp)
    gamma = unit_interval("gamma", gamma)
    policy = np.zeros(mdp.mean_rewards.shape)
    if gamma == 1:
        policy[np.arange(mdp.num_states), _actions_towards_an_ending(mdp)] = 1
    else:
        improve(policy, mdp.mean_rewards.copy())
    while improve(policy, one_step_values(mdp, policy_values(mdp, policy, gamma), gamma)):
        if gamma == 1 and _endless(mdp, policy).any():
            raise ValueError("with gamma = 1 no policy is optimal: a loop earns reward for ever")
    return policy


def transition_matrix(mdp: MDP, weights: Floats) -> Floats:
    """Σ_a weights[s, a] p(s2|s, a), which is P when the weights are a policy."""
    matrix = np.zeros((_size(mdp), mdp.num_states))
    add_moves(matrix, 0, weights, 1.0, *mdp.moves)
    return matrix


def over_actions(weights: Floats, table: Floats) -> Floats:
    """Σ_a weights[s, a] table[s, a], for each state."""
    return sums_over_actions(weights, read_only(table.view()))


def policy_values(mdp: MDP, policy: Floats, gamma: float) -> Floats:
    """`state_values`, for arguments that have been validated."""
    return discounted_sum(mdp, policy, gamma, sums_over_actions(policy, mdp.mean_rewards))


def one_step_values(
    mdp: MDP, values: Floats, gamma: float, rewards: Floats | None = None
) -> Floats:
    """E[R + γ V(S') | s, a], as an [S, A] table. `rewards[s, a]` replaces the MDP's own."""
    table = (mdp.mean_rewards if rewards is None else rewards).copy()
    add_next_values(table, values, gamma, *mdp.moves)
    return _finite(table)


def step_shares(mdp: MDP, policy: Floats) -> Floats:
    """The share of a validated policy's steps that is spent in each state."""
    visits = _visits(mdp, policy)
    return visits / visits.sum()


def discounted_sum(mdp: MDP, policy: Floats, discount: float, terms: Floats) -> Floats:
    """E[terms(S_0) + discount · terms(S_1) + ...] from each state, following `policy`.

    Where a row of `policy` sums to less than 1, the rest is a chance of stopping there.
    `terms` may have several columns.
    """
    size, lead = _size(mdp), terms.size // len(terms) + 1
    systems = new_systems(1, size, lead)
    system = systems[0]
    sums = system[:size, 0] if terms.ndim == 1 else system[:size, : lead - 1]
    sums[:] = terms
    write_exits(system, lead - 1, policy, discount, mdp.ending_chances)
    add_moves(system, lead, policy, discount, *mdp.moves)
    if not solve(systems, size, lead, by_exits=True):
        return _finite(sums.copy())
    if (endless := _endless(mdp, policy)).any():
        raise ValueError(
            f"gamma = 1 needs episodes that end, but from state {endless.argmax()} "
            "the policy never terminates: use gamma < 1"
        )
    raise ValueError(TOO_RARE)


def carried_sum(mdp: MDP, weights: Floats, terms: Floats, *, forwards: bool) -> Floats:
    """`nonnegative_sum` for the weights' transition matrix, which `forwards` transposes."""
    sums = _clear_sum(mdp, weights, terms, forwards)
    if sums is not None:
        return sums
    matrix = transition_matrix(mdp, weights)
    return nonnegative_sum(matrix.T if forwards else matrix, terms)


def require_coverage(mdp: MDP, behavior: Floats, target: Floats) -> None:
    """Refuse a target that takes an action which b never does, in a state that b can reach."""
    if takes_every_action(behavior):
        return
    visited = reachable(transition_matrix(mdp, behavior) > 0, mdp.start > 0)
    for state, action in np.argwhere((behavior == 0) & (target > 0) & visited[:, None]):
        raise ValueError(no_coverage(state, action))


def _size(mdp: MDP) -> int:
    size = mdp.num_states
    if size > MOST_STATES:
        raise ValueError(f"exact answers need at most {MOST_STATES:,} states, not {size:,}")
    return size


def _clear_sum(mdp: MDP, weights: Floats, terms: Floats, forwards: bool) -> Floats | None:
    """`carried_sum` if it clearly converges everywhere, which spares a search of the graph."""
    size, (pairs, sources, targets, chances) = _size(mdp), mdp.moves
    if forwards:
        sources, targets = targets, sources
    systems = new_systems(1, size, lead=2)
    system = systems[0]
    add_moves(system, 2, weights, 1.0, pairs, sources, targets, chances)
    # If terms of 1 have a sum of at most u, the radius is at most 1 − 1/u.
    sums, of_ones = system[:size, 0], system[:size, 1]
    sums[:], of_ones[:] = terms, 1.0
    if solve(systems, size, lead=2, by_exits=False) or not of_ones[of_ones.argmax()] < 1e9:
        return None
    return sums.copy() if all_finite(sums) else None


def _finite(answer: Floats) -> Floats:
    if not all_finite(answer):
        raise ValueError("the exact answer overflows a float: scale the rewards or values down")
    return answer


def _endless(mdp: MDP, policy: Floats) -> Mask:
    """The states from which the policy can reach no ending."""
    exits = over_actions(policy, mdp.ending_chances) > 0
    if exits.all():
        return ~exits
    return ~reaching(transition_matrix(mdp, policy) > 0, exits | (policy.sum(axis=1) < 1 - 1e-12))


def _visits(mdp: MDP, policy: Floats) -> Floats:
    if (visits := _clear_sum(mdp, policy, mdp.start, forwards=True)) is not None:
        return visits
    P = transition_matrix(mdp, policy)
    seen = reachable(P > 0, mdp.start > 0)
    endless, visits = seen & _endless(mdp, policy), np.zeros(mdp.num_states)
    if not endless.any():  # Counting from every state costs more, but loses no digits.
        visits = mdp.start @ discounted_sum(mdp, policy * seen[:, None], 1.0, np.eye(len(P)))
    elif endless[seen].all():
        visits[seen] = _stationary_distribution(within(P, seen))
    else:
        raise ValueError(
            f"some episodes end, but none that reaches state {endless.argmax()}: "
            "visits can be counted neither per episode nor per step"
        )
    return visits


def _stationary_distribution(P: Floats) -> Floats:
    closed = [group for group in communicating_classes(P > 0) if not P[group][:, ~group].any()]
    if len(closed) > 1:
        raise ValueError(
            "the policy never terminates and can settle in separate groups of states, "
            "so it has no single long-run distribution"
        )
    [group] = closed
    size = group.sum()
    shares = np.zeros(len(P))
    # d = Pᵀ d and Σ d = 1 together say (I − Pᵀ + 1/n) d = 1/n.
    system = np.eye(size) - within(P, group).T + 1 / size
    try:
        shares[group] = np.linalg.solve(system, np.full(size, 1 / size))
    except np.linalg.LinAlgError:
        raise ValueError(TOO_RARE) from None
    return np.maximum(shares, 0)


def _actions_towards_an_ending(mdp: MDP) -> Ints:
    """For each state the action most likely to lead nearer to an ending, or 0 if none can."""
    actions, settled = np.zeros(mdp.num_states, np.int64), np.zeros(mdp.num_states, bool)
    while not settled.all():
        nearer = mdp.expectation(1 - mdp.at_next_state(~settled * 1.0))
        found = ~settled & nearer.any(axis=1)
        if not found.any():
            break
        actions[found] = nearer[found].argmax(axis=1)
        settled |= found
    return actions
