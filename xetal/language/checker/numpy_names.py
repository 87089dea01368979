"""The commonest names of NumPy and its neighbours, and how X_eTaL says the same.

Help and the checker's hints read it.
"""

from typing import NamedTuple

_LIBRARIES = {
    "nn:": "NN",
    "s:": "Stats",
    "r:": "Random",
    "d:": "Data",
    "mx:": "Matrix",
    "sx:": "Statistics",
    "p:": "Plot",
    "ad:": "Grad",
}


class Equivalent(NamedTuple):
    """X, W and the symmetric S are matrices, v and w vectors, m a condition and n a count."""

    names: str  # by which it is looked up
    numpy: str
    code: str
    package: str = "NumPy"

    @property
    def imports(self) -> list[str]:
        words = self.code.replace("(", " ").split()
        used = [alias for alias in _LIBRARIES if any(word.startswith(alias) for word in words)]
        return [f'"{alias}" u_se< "{_LIBRARIES[alias]}"' for alias in used]

    def __str__(self) -> str:
        after = "".join(f", after `{line}`" for line in self.imports)
        return f"{self.package}'s `{self.numpy}` is `{self.code}`{after}"


_ROWS = [
    ("matmul dot @", "X @ W", "X '+ '* i_nner W"),
    ("outer", "np.outer(v, w)", "v '* t_able w"),
    ("transpose T", "X.T", r"o_\ X"),
    ("norm", "np.linalg.norm(v)", "s_qrt '+ r_/ v * v"),
    ("inv", "np.linalg.inv(S)", "mx:i_nverse S"),
    ("solve", "np.linalg.solve(S, X)", "X mx:s_olve S"),
    ("det", "np.linalg.det(S)", "mx:d_et S"),
    ("diag diagonal", "np.diag(S)", "mx:d_iag S"),
    ("eig eigh eigvals eigvalsh", "np.linalg.eigvalsh(S)", "r_ev mx:e_igenvalues S"),
    ("sum", "v.sum()", "'+ r_/ v"),
    ("sum", "X.sum(axis=1)", "'+ r_/_2 X"),
    ("prod", "v.prod()", "'* r_/ v"),
    ("max amax", "v.max()", "'m_ax r_/ v"),
    ("min amin", "v.min()", "'m_in r_/ v"),
    ("maximum", "np.maximum(v, w)", "v m_ax w"),
    ("minimum", "np.minimum(v, w)", "v m_in w"),
    ("clip", "np.clip(v, 0.0, 1.0)", "0.0 m_ax 1.0 m_in v"),
    ("cumsum", "v.cumsum()", r"'+ s_\ v"),
    ("cumprod", "v.cumprod()", r"'* s_\ v"),
    ("diff", "np.diff(v)", "(1 d_rop v) - -1 d_rop v"),
    ("all", "m.all()", "'& r_/ m"),
    ("any", "m.any()", "'| r_/ m"),
    ("count_nonzero", "np.count_nonzero(m)", "'+ r_/ m"),
    ("mean average", "v.mean()", "s:m_ean v"),
    ("std", "v.std()", "s:s_d v"),
    ("var", "v.var()", "s:v_ariance v"),
    ("median", "np.median(v)", "sx:m_edian v"),
    ("quantile percentile", "np.quantile(v, 0.25)", "0.25 sx:q_uantile v"),
    ("corrcoef", "np.corrcoef(v, w)[0, 1]", "v sx:c_orrelation w"),
    ("polyfit", "np.polyfit(v, w, 1)", "r_ev v sx:f_it w"),
    ("argmax", "v.argmax() + 1", "nn:a_rgmax v"),
    ("argmin", "v.argmin() + 1", "nn:a_rgmax n_eg v"),
    ("argsort", "v.argsort() + 1", "g_rade v"),
    ("sort", "np.sort(v)", "s_ort v"),
    ("unique", "np.unique(v)", "s_ort u_nique v"),
    ("isin", "np.isin(v, w)", "v m_ember? w"),
    ("isnan", "np.isnan(v)", "v != v"),
    ("where nonzero flatnonzero", "np.where(m)[0] + 1", "w_here m"),
    ("where", "np.where(m, v, w)", "(w_here m) { w a_mend (_l, _l s_elect _r) } v"),
    ("compress", "v[m]", "m r_eplicate v"),
    ("take", "v[[2, 0]]", "3 1 s_elect v"),
    ("array_equal", "np.array_equal(v, w)", "v m_atch w"),
    ("array asarray tensor", "np.array([1, 2, 3])", "1 2 3"),
    ("arange", "np.arange(n)", "o_ffsets n"),
    ("linspace", "np.linspace(0, 1, n)", "(o_ffsets n) / n - 1"),
    ("zeros", "np.zeros((2, 3))", "2 3 r_eshape 0.0"),
    ("ones full", "np.ones((2, 3))", "2 3 r_eshape 1.0"),
    ("zeros_like", "np.zeros_like(X)", "(s_hape X) r_eshape 0.0"),
    ("eye identity", "np.eye(n)", "f_loat (r_ange n) '= t_able r_ange n"),
    ("tri tril", "np.tri(n)", "f_loat (r_ange n) '>= t_able r_ange n"),
    ("shape", "X.shape", "s_hape X"),
    ("len", "len(X)", "t_ally X"),
    ("ndim", "X.ndim", "t_ally s_hape X"),
    ("size", "X.size", "'* r_/ s_hape X"),
    ("reshape", "X.reshape(3, 2)", "3 2 r_eshape X"),
    ("flatten ravel", "X.ravel()", "r_avel X"),
    ("concatenate append", "np.concatenate([v, w])", "v c_at w"),
    ("vstack", "np.vstack([X, X])", "X c_at X"),
    ("hstack", "np.hstack([X, X])", "X c_at_2 X"),
    ("stack", "np.stack([v, w])", "m_ix (e_nclose v) c_at e_nclose w"),
    ("broadcast_to broadcast", "np.broadcast_to(v, (n, len(v)))", "(r_ange n) 'r_ight t_able v"),
    ("tile", "np.tile(v, n)", "(n * t_ally v) r_eshape v"),
    ("repeat", "v.repeat(n)", "n r_eplicate v"),
    ("flip", "np.flip(v)", "r_ev v"),
    ("roll", "np.roll(v, 1)", "-1 o_- v"),
    ("astype", "m.astype(float)", "f_loat m"),
    ("round rint", "np.round(v)", "f_loor v + 0.5"),
    ("ceil", "np.ceil(v)", "c_eiling v"),
    ("power pow square", "v ** 2", "v ^ 2"),
    ("arctan", "np.arctan(v)", "a_tan v"),
    ("randint", "np.random.randint(1, 7, n)", "r_oll! n r_eshape 6"),
    ("rand random uniform", "np.random.rand(n)", "r:u_niform! n"),
    ("randn normal", "np.random.randn(n)", "r:n_ormal! n"),
    ("permutation shuffle", "np.random.permutation(v)", "r:s_huffle! v"),
    ("load", 'np.load("a.npy")', 'd:r_eadNpy "a.npy"'),
    ("loadtxt genfromtxt", 'np.loadtxt("a.csv", delimiter=",")', '(_, X) := d:r_eadCsv "a.csv"; X'),
]
EQUIVALENTS = [Equivalent(*row) for row in _ROWS]
NEIGHBOURS = [
    Equivalent("plot", "plt.plot(v)", "p:l_ine! v", "Matplotlib"),
    Equivalent("hist", "plt.hist(v, n)", "n p:h_istogram! v", "Matplotlib"),
    Equivalent("bar", 'plt.bar(["a", "b"], [1, 8])', '"a" "b" p:b_ars! 1 8', "Matplotlib"),
    Equivalent("imshow matshow", "plt.imshow(X)", "[]S_HOW []G_RID X", "Matplotlib"),
    Equivalent("read_csv", 'pd.read_csv("a.csv")', 'd:r_eadTable "a.csv"', "pandas"),
    Equivalent("backward", "(v @ v).backward()", "'{ x -> '+ r_/ x * x } ad:g_rad v", "PyTorch"),
]


def equivalents_of(name: str) -> list[Equivalent]:
    """The name may be written in full, as `np.linalg.norm`."""
    word = name.removesuffix("()").rpartition(".")[2]
    return [each for each in EQUIVALENTS + NEIGHBOURS if word in each.names.split()]
