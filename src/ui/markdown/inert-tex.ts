const MAX_LENGTH = 4000;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/**
 * Commands that only draw. MathJax's others make links, load pictures and extensions, take CSS, or define things that
 * outlive the formula and would change the maths in the user's notes. Which exist depends on Obsidian's version.
 */
const COMMANDS = words(`alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu
  nu xi omicron pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi
  Sigma Upsilon Phi Psi Omega aleph beth hbar ell imath jmath wp Re Im partial nabla infty emptyset varnothing forall
  exists nexists neg lnot top bot angle measuredangle triangle square blacksquare Box Diamond prime dagger ddagger
  checkmark therefore because complement flat sharp natural clubsuit diamondsuit heartsuit spadesuit yen S
  pm mp times div cdot ast star circ bullet oplus ominus otimes oslash odot cap cup sqcap sqcup uplus vee wedge lor
  land setminus backslash diamond amalg ltimes rtimes boxplus boxtimes bowtie intercal wr
  le leq ge geq leqq geqq leqslant geqslant lt gt ne neq ll gg lesssim gtrsim nleq ngeq equiv sim nsim simeq approx cong
  ncong asymp doteq propto triangleq coloneqq fallingdotseq risingdotseq prec succ preceq succeq in notin ni subset
  supset subseteq supseteq subsetneq supsetneq nsubseteq sqsubseteq sqsupseteq mid nmid parallel nparallel perp vdash
  dashv vDash models triangleleft triangleright trianglelefteq not colon
  to gets mapsto longmapsto implies impliedby iff leftarrow rightarrow leftrightarrow Leftarrow Rightarrow
  Leftrightarrow longleftarrow longrightarrow longleftrightarrow Longleftarrow Longrightarrow Longleftrightarrow
  uparrow downarrow updownarrow Uparrow Downarrow nearrow searrow swarrow nwarrow hookleftarrow hookrightarrow
  twoheadrightarrow rightleftharpoons rightleftarrows rightsquigarrow leadsto nrightarrow nRightarrow xleftarrow
  xrightarrow sum prod coprod int iint iiint oint bigcap bigcup bigsqcup bigvee bigwedge bigoplus bigotimes bigodot
  limits nolimits sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg lim liminf limsup max
  min sup inf arg det dim deg gcd hom ker Pr mod bmod pmod operatorname
  frac dfrac tfrac cfrac binom dbinom tbinom over choose sqrt overset underset stackrel substack overbrace underbrace
  overline underline overleftarrow overrightarrow boxed hat widehat tilde widetilde bar vec dot ddot dddot acute grave
  breve check mathring dots ldots cdots vdots ddots dotsb dotsc
  left middle right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr langle rangle lfloor rfloor lceil
  rceil lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert rVert bra ket braket
  text textbf textit textrm textsf texttt mbox mathrm mathbf mathit mathsf mathtt mathbb mathcal mathscr mathfrak
  boldsymbol rm bf it mathop mathbin mathrel displaystyle textstyle scriptstyle small large Large quad qquad hspace
  hline tag notag nonumber ce pu LaTeX TeX`);

const ENVIRONMENTS = words(`matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix smallmatrix array cases dcases rcases aligned
  align gathered gather split equation multline`);

/** These take options that become CSS, so they pass only in their plain form. */
const PLAIN_FORMS = /\\(?:(?:text)?color\{#?\w+\}|[bx]?cancel\{)/g;

/** The formula as it may be given to MathJax, unless it could do more than draw. */
export function inertTex(source: string): string | undefined {
  if (source.length > MAX_LENGTH) return undefined;
  // So that letters after a backslash are a command however the backslashes before it are paired.
  const tex = source.replace(/\\\\([a-z]?)/gi, (whole, letter: string) => (letter ? `\\\\ ${letter}` : whole));
  const used = tex.replace(PLAIN_FORMS, ' ').matchAll(/\\(?:(?:begin|end)\{(\w+)\*?\}|([a-z]+))/gi);
  const draws = [...used].every(([, environment, command = '']) =>
    environment ? ENVIRONMENTS.has(environment) : COMMANDS.has(command),
  );
  return draws ? tex : undefined;
}
