//! `!alias.scope` and `!noalias`.

use rewave_ir::{AliasScope, Annotations, ScopeList};

/// Longer lists are taken to promise nothing, which bounds the time of a query.
const MOST_SCOPES: usize = 64;

/// Whether an access is in some scopes of a domain, and `noalias` names all of those.
pub(super) fn exclude(annotations: &Annotations, scopes: ScopeList, noalias: ScopeList) -> bool {
    let scopes = &annotations.scope_lists[scopes];
    let noalias = &annotations.scope_lists[noalias];
    if scopes.len().max(noalias.len()) > MOST_SCOPES {
        return false;
    }
    let domain = |scope: &AliasScope| annotations.scopes[*scope].domain;
    let is_first =
        |index: usize| scopes[..index].iter().all(|it| domain(it) != domain(&scopes[index]));
    (0..scopes.len()).filter(|&index| is_first(index)).any(|index| {
        let first = &scopes[index];
        let mut of_domain = scopes.iter().filter(|scope| domain(scope) == domain(first));
        of_domain.all(|scope| noalias.contains(scope))
    })
}
