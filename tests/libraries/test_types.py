"""The types of the libraries that are written in X_eTaL."""

import re
from functools import reduce

import pytest

from xetal import libraries

ACTIVATIONS = "r_elu s_elu t_anh s_ilu g_elu g_eluErf m_ish h_ardSigmoid h_ardSwish".split()
WITH_SETTING = "l_eaky p_relu e_lu s_wish".split()


def derivative(name):
    return "d_" + name.replace("_", "")


def with_derivatives(names):
    return " ".join([*names, *map(derivative, names)])


TYPES = {
    "Activations": {
        "Float -> Float": with_derivatives(ACTIVATIONS) + " s_oftplus",
        "Float -> Float -> Float": with_derivatives(WITH_SETTING),
        "Num a => a -> Float": "s_igmoid d_sigmoid d_softplus",
        "(Float, Float) -> Float -> Float": "g_lu r_eglu g_eglu s_wiglu",
    },
    "Attention": {
        "(Float, Float) -> Float -> Float": "s_cores",
        "Float -> Float -> Float": "w_eights",
        "Int -> Float": "c_ausal a_ll",
        "(Float, Float, Float) -> (Float, Float) -> Float": "h_ead",
        "(Int, Float) -> (Float, Float, Float) -> Float": "a_ttend",
    },
    "Check": {
        "Match a => a -> a -> Char": "i_s",
        "Num a => a -> a -> Char": "n_ear",
        "(Num a, Num b, Num c) => a -> (b, c) -> Char": "w_ithin",
        "Char -> Unit": "r_equire",
        "Truthy a => a -> Char": "t_rue",
        "Char -> Char -> Char": "t_est a_nd",
        "Char -> Int": "c_ount f_ailures",
        "Truthy a => Char -> a": "p_assed?",
        "Char -> Char": "r_eport",
    },
    "Conv": {
        "Num a => (a, a, Int, Int) -> a -> a": "l_ayer",
        "Num a => Int -> a -> a": "m_axPool",
        "Num a => Int -> a -> Float": "m_eanPool",
        "a -> a": "w_indows",
        "Num a => (a, a) -> a -> a": "c_onv",
        "Num a => a -> a": "p_ool",
        "Num a => a -> Float -> Float": "u_npool",
        "Num a => a -> a -> (a, a)": "g_rads",
    },
    "Format": {
        "Num a => Int -> a -> Box Char": "f_ixed a_mount p_ercent",
        "Num a => a -> Box Char": "t_housands",
        "Box a -> a": "c_olumn",
        "Box Char -> Char": "t_able",
    },
    "Geometry3D": {
        "Num a => a -> Float": "r_otX r_otY r_otZ c_ube f_ar",
        "Num a => a -> a -> a": "t_urn",
        "Num a => a -> Float -> Float": "p_roject",
        "Num a => Unit -> a": "c_ubeFaces",
        "Int -> a -> a": "f_ace s_olid",
        "Num a => a -> Int": "o_rder",
    },
    "Grouping": {
        "Eq a => a -> b -> Box b": "g_roups",
        "Eq c => (a -> b) -> c -> a -> b": "b_y",
        "Eq a => a -> Int": "c_ount",
        "(Eq a, Num b) => a -> b -> b": "s_um l_east g_reatest",
        "(Eq a, Num b) => a -> b -> Float": "m_ean",
    },
    "Learn": {
        "Float -> Float -> Int": "a_ssign",
        "Float -> Float -> Float": "k_step i_nertia",
        "Int -> Float -> Float": "f_arthest",
        "(Int, Int) -> Float -> Float": "k_means",
        "(Int, Float, Int) -> Float -> Int": "k_nn",
        "Int -> Float -> (Float, Float, Float)": "p_ca",
        "(Num a, Any b) => (a, a, b) -> a -> a": "p_roject",
        "(Int, Float) -> (Float, Int) -> Float": "l_ogistic",
        "Num a => a -> a -> Int": "p_redict",
    },
    "Matrix": {
        "Num a => Int -> a": "i_dentity",
        "a -> a": "d_iag",
        "Num a => a -> a": "t_race",
        "Num a => a -> a -> a": "m_ul",
        "Num a => a -> a -> Float": "s_olve",
        "Num a => a -> Float": "i_nverse d_et o_rthonormal e_igenvalues e_igenvectors s_ingular",
        "Num a => a -> Int": "r_ank",
        "(Num a, Num b) => a -> b -> Float": "p_roject r_emainder c_oordinates a_ngles",
        "Num a => a -> (Float, Float, Float)": "s_vd",
        "Num a => Int -> a -> Float": "t_runcate",
    },
    "Maybe": {
        "(Any a, Any b) => a -> b -> a": "n_othing",
        "(Any a, Any b, Any c) => a -> b -> (a -> c) -> c": "j_ust",
        "(Any a, Any b, Any c) => a -> (a -> (b -> b) -> c) -> c": "o_r",
        "(Any a, Any b, Any c) => a -> b -> (b -> a -> c) -> c": "m_aybe",
        "(Any a, Any b, Any c, Any d, Any e, Any f, Any g) => "
        "(a -> b) -> ((c -> d -> c) -> (a -> e -> (b -> f) -> f) -> g) -> g": "m_ap",
        "(Any a, Any b, Any c, Any d) => a -> ((b -> c -> b) -> a -> d) -> d": "b_ind",
    },
    "Norm": {
        "Float -> Float": "s_tandard",
        "(Float, Float) -> Float -> Float": "l_ayer",
        "Float -> Float -> Float": "r_ms",
    },
    "Random": {
        "a -> a": "s_huffle! c_hoice!",
        "Int -> Int -> Int": "d_eal! p_hilox s_ampleKeys",
        "Int -> a -> a": "s_ample!",
        "Int -> Float": "u_niform! n_ormal!",
        "Num a => a -> Int -> Int": "w_eighted!",
        "Int -> Int -> Float": "s_amples",
        "Num a => a -> Float": "d_isk",
    },
    "Sample": {
        "Num a => a -> Int": "g_reedy",
        "Num a => a -> a -> Float": "p_robs",
        "Int -> Float -> Float": "t_op",
        "Num a => a -> a -> Int": "d_raw",
    },
    "Statistics": {
        "(Num a, Num b) => a -> b -> Float": "q_uantile c_ovariance c_orrelation f_it",
        "Num a => a -> Float": "m_edian s_ummary f_ive z_scores",
        "Num a => Int -> a -> Int": "b_ins",
    },
    "Stats": {"Num a => a -> Float": "m_ean v_ariance s_d", "Num a => a -> a": "r_ange"},
    "Strings": {
        "Char -> Char": "u_pper l_ower t_rim t_rimStart t_rimEnd s_queeze",
        "Char -> Box Char": "w_ords l_ines",
        "Char -> Box Char -> Char": "j_oin",
        "Eq a => a -> a -> Box a": "s_plit",
        "Eq a => a -> a -> Int": "f_ind o_ccurrences",
        "Box Char -> Char -> Char": "r_eplace",
        "(Match a, Truthy b) => a -> a -> b": "p_refix? s_uffix?",
        "(Eq a, Truthy b) => a -> a -> b": "i_nfix?",
        "Int -> a -> a": "p_adLeft p_adRight c_enter r_epeat",
        "Box a -> a": "m_ix",
    },
    "Svg": {
        "Char -> Char": "e_scape f_ill",
        "Char -> Char -> Char": "a_ttr t_ext m_arkup s_pan g_roup c_lipped",
        "Char -> a -> Char": "s_troke p_olygon p_olyline c_lip",
        "Num a => a -> Char": "r_gb m_atrix",
        "a -> Char": "a_t t_ranslate r_otate s_cale",
        "a -> Char -> Char": "s_ized p_icture",
        "Char -> Box Char -> Char": "g_radient",
        "a -> Box Char -> Char": "p_ictureWith",
    },
    "Turtle": {
        "(Num a, Num b) => a -> b -> Float": "w_alk",
        "Num a => a -> Float": "p_oints",
        "Num a => a -> a -> a": "t_urn",
        "Int -> Float": "p_olygon",
    },
}


def types_in(xetal, file, **files):
    status, out, err = xetal("type", file, files=files)
    assert (status, err) == (0, "")
    return dict(line.removeprefix("l:").split(" : ") for line in out.splitlines())


@pytest.mark.parametrize("name", TYPES)
def test_types(xetal, name):
    expected = {each: type_ for type_, names in TYPES[name].items() for each in names.split()}
    assert types_in(xetal, libraries.FOLDER / f"{name}.xtl") == expected


RULES = """
I_ a = a; K_ a b = a; T_ a f = f a; W_ f a = f a a; W_1 a f = f a a; C_ f a b = f b a;
B_ f g a = f (g a); B_1 f g a b = f (g a b); B_2 f g a b c = f (g a b c);
B_3 f g h a = f (g (h a)); D_ f a g b = f a (g b); D_1 f a b g c = f a b (g c);
D_2 f g a h b = f (g a) (h b); E_ f a g b c = f a (g b c);
E_h f g a b h c d = f (g a b) (h c d); F_ a b f = f b a; R_ a f b = f b a; V_ a b f = f a b;
G_ f g a b = f b (g a); H_ f a b = f a b a; J_ f a b c = f a (f c b); O_ f g = g (f g);
S_ f g a = f a (g a); Q_ f g a = g (f a); Q_1 f a g = f (g a); Q_2 a f g = f (g a);
Q_3 f a g = g (f a); Q_4 a f g = g (f a); P_hi f g h a = f (g a) (h a);
P_si f g a b = f (g a) (g b); C_s f a b c = f a c b; R_s f a b c = f b c a;
F_s f a b c = f c b a; V_s f a b c = f c a b; W_s f a b = f a b b;
C_ss f a b c d = f a b d c; R_ss f a b c d = f a c d b; F_ss f a b c d = f a d c b;
V_ss f a b c d = f a d b c; W_ss f a b c = f a b c c
"""


def applications(words):
    """Juxtaposed words, up to a closing bracket, as code."""
    terms = []
    while words and (word := words.pop(0)) != ")":
        terms.append(applications(words) if word == "(" else word)
    return reduce(lambda f, x: f"(({f})_ {x})", terms)


def test_combinators_have_the_types_of_their_rules(xetal):
    definitions = []
    for rule in RULES.split(";"):
        (name, *parameters), body = (re.findall(r"\w+|[()]", side) for side in rule.split("="))
        definitions.append(f"l:{name} := {{ {' '.join(parameters)} -> {applications(body)} }}")
    expected = types_in(xetal, "rules.xtl", **{"rules.xtl": "\n".join(definitions)})
    expected["Y_"] = "Any a => (a -> a) -> a"
    assert types_in(xetal, libraries.FOLDER / "Combinators.xtl") == expected
