/** Each pattern below matches only text that holds one of these, and one search for them all is much quicker. */
export const HINT =
  /gh[pousr]_|_pat_|glpat-|A[KS]IA|AIza|ya29|xox|\.slack|npm_|pypi-|hf_|k_(?:live|test)|sk-|AZDO|eyJ|:\/\/|Bearer|[Aa]uthorization|AUTHORIZATION|=|(?:TOKEN|SECRET|PASSWORD|KEY)["']|-----B|…/;

/** Tokens that their issuers made recognisable. */
export const TOKEN_SHAPES: readonly RegExp[] = [
  /gh[pousr]_[A-Za-z0-9]{30,}/,
  /github_pat_\w{40,}/,
  /glpat-[\w-]{20,}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\bAIza[\w-]{35}/,
  /\bya29\.[\w-]{20,}/,
  /\bxox[abeprs]-[\w-]{10,}/,
  /hooks\.slack\.com\/services\/[\w/]{20,}/,
  /\bnpm_[A-Za-z0-9]{36}/,
  /\bpypi-AgE[\w-]{40,}/,
  /\bhf_[A-Za-z0-9]{34}/,
  /\bdckr_pat_[\w-]{20,}/,
  /\b[rs]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /(?<![\w-])sk-(?:ant-|proj-)[\w-]{20,}/,
  /\bsk-[A-Za-z0-9]{40,}/,
  // Azure DevOps personal access tokens.
  /\b[A-Za-z0-9]{75,76}AZDO[A-Za-z0-9]{4,5}\b/,
  // JSON web tokens.
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
];

/** The start of such a token, where an ellipsis took the rest. */
export const CUT_TOKEN =
  /\b(?:gh[pousr]_|github_pat_|glpat-|AKIA|AIza|xox[abeprs]-|pypi-AgE|dckr_pat_|sk-)[\w-]{4,64}(?=…)/g;

/** Secrets known by what stands before them. The first group is kept. */
export const SECRETS_IN_CONTEXT: readonly RegExp[] = [
  /(:\/\/)[^\s/:@'"<>]{0,256}:[^\s/'"<>]{1,512}(?=@)/g,
  /(https?:\/\/)[\w-]{20,512}(?=@)/g,
  /(authorization["']?\s{0,3}[:=]\s{0,3}["']?(?:bearer|basic|token)\s{1,3})[\w.~+/=-]{8,}/gi,
  /(\bBearer )(?=[a-z.~+/=_-]{0,64}[0-9A-Z])[\w.~+/=-]{20,}/g,
  /([?&](?:sig|signature|token|access_token|api_?key|password|client_secret|x-amz-signature|x-amz-security-token)=)[^\s&"'<>]{6,}/gi,
  /(\b(?:AccountKey|SharedAccessKey|aws_secret_access_key)\s{0,3}=\s{0,3})[\w+/=]{20,}/gi,
  /(--(?:password|passwd|token|secret|api-key)=)[^\s'"]{4,}/g,
  // A variable that only the test step had, as a shell trace and a printed environment show it.
  /((?:TOKEN|SECRET|PASSWORD|(?:API|ACCESS|SECRET|PRIVATE)_KEY)(?:=["']?|["']: ?["']))[^\s"']{8,}/g,
];

/** A key that was cut short has no end line; then its base64 lines go. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,16384}-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\n){1,64}[A-Za-z0-9+/=]{16,})*)/g;
