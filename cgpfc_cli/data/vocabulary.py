"""What the customary names of columns, rows, samples and genes say about them.

No word here is a current human or mouse gene symbol: SET, MAX, GC and REST are left out for that.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

_PATIENT = "patient|subject|donor|individual|participant|animal"
_SAMPLE = f"{_PATIENT}|sample|specimen|biosample|run"
_GENE = (
    "gene|probe|probeset|feature|transcript|protein|peptide|mirna|metabolite|compound|otu|taxon"
    "|cpg|locus|tracking|ensembl|ensemblgene|hgnc|hugo|ncbi|ncbigene|uniprot|refseq|ilmn|clade"
    "|proteingroup"
)
_ID = "id|ids|name|names|no|nr|num|number|code|index|identifier|symbol|accession|barcode"


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", "|"))


SAMPLE_ID = _words(rf"({_SAMPLE})s?({_ID})? (case|cell|array)({_ID}) barcode geoaccession")
SUBJECT = _words(_PATIENT)
FILE = _words("r?(raw)?file(name)?")
GENE_ID = _words(rf"(pg)?({_GENE})s?({_ID})? entrez\w* idref symbol locuslink unigene")
# The columns of a long table: what was measured, also as reshaping tools call it, and how much.
ASSAY = _words(rf"(target|assay|detector|analyte|marker|biomarker|olink|mir)({_ID})?")
VARIABLE = _words(r"variable var[12] name key")
MEASUREMENT = _words(
    r"values? measurement expr(ession)? level abundance intensity signal area conc(entration)?"
    r" quantity npx rfu c[tqp] crt (raw|read)?counts? reads (log2?)?([ct]pm|[fr]pkm)"
)
INTENSITY = re.compile(r"intensit|lfq|ibaq|area", re.I)
ANY_ID = _words(r"(row)?(id|names?|number|index|identifier) row idx uid accession unnamed\d+")
CLASS = _words("class classes label labels classlabels? target y gnd diagnosis")
LIKELY_CLASS = _words(
    r"groups? conditions? phenotypes? outcome status type subtype category response disease"
    r" treatment"
    r" (cell|tumou?r|cancer|sample)(type|class) disease(state|status) \w*(labels?|diagnosis)"
)
COVARIATE = _words(
    r"(patient)?age(years|yrs|months|atdiagnosis)? sex gender race ethnicity bmi weight height"
    r" (\w*batch|plate|lane|site|cent(er|re)|mouse|rat|cage|litter)(id|no|number)?"
    r" cohort study visit date year replicate rep"
    r" (run|injection)order order time(point)? day week dose (tumou?r)?(stage|grade|size|purity)"
    r" smok(er|ing)\w* survival\w* (os|dfs|pfs|rfs)(time|months|days|status|event)? event"
    r" vitalstatus censored fold split lib(rary)?size normfactors sizefactor eweight"
)
GENE_ANNOTATION = _words(
    r"(gene|transcript|effective|exon)?length chr chrom chromosome (gene)?(start|end)(position|bp)?"
    r" stop strand width gccontent (gene)?(description|title|biotype) genetype gweight mz"
    r" retentiontime basemean aveexpr log2?(fc|foldchange) foldchange lfcse logcpm (adj)?pval(ue)?"
    r" padj fdr qvalue \w*detectionpval(ue)?\d* score panel (max|plate)?lod missing(data)?freq"
    r" (ncbi)?tax(onomy)?id"
)
SYMBOL = _words(r"\w*symbols? sym (pg|pr|external)?genes?(names?|shortname)? featurename assay")
DESCRIPTION = _words(
    r"\w*descriptions? desc (gene)?title definition (pg)?(protein|compound|metabolite)?names?"
    r" taxonomy"
)
SUMMARY = _words(
    r"(grand|sub|row|column)?totals? sum mean average median stdev nofeature ambiguous toolowaqual"
    r" notaligned alignmentnotunique n(unmapped|multimapping|nofeature|ambiguous)"
)
_IDS = (SAMPLE_ID, GENE_ID, ANY_ID)
_ID_WORD = re.compile("|".join(words.pattern for words in _IDS))
_ANNOTATION = re.compile(
    "|".join(
        words.pattern for words in (*_IDS, CLASS, LIKELY_CLASS, COVARIATE, GENE_ANNOTATION, SUMMARY)
    )
)
_PUNCTUATION = re.compile(r"[\W_]")
_NUMBERED = re.compile(r"[^\W_]{1,5}\d+|.*\d{4}")
_ID_ENDING = re.compile(r"[ _.](id|Id|ID)$|[a-z](Id|ID)$")

PROBE_NAME = re.compile(r".*_(at|st)$|ILMN_\d|A_\d+_P\d|cg\d{8}")
SEQUENCED_NAME = re.compile(r"ENS[A-Z]*[GT]\d{6}|FBgn\d|WBGene\d")
CONTROL = re.compile(r"control|ctrl|blank|pool|calibrator|buffer|\b(qc|ipc|ntc)", re.I)
PROTEIN_NAME = re.compile(r"(sp\|)?([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d[A-Z][A-Z\d]{2}\d|\w+_HUMAN)")
GENE_NAME = re.compile(
    rf"{PROBE_NAME.pattern}|{SEQUENCED_NAME.pattern}|[NX][MR]_\d|(hsa|mmu|rno)[-.]"
    rf"|(?i:({_GENE})[ _.-]?\d)"
)
SAMPLE_NAME = re.compile(
    rf"GSM\d|[SED]R[RXS]\d{{5}}|TCGA[-.]|GTEX[-.]|[ACGT]{{14}}|S\d+$|(?i:.*\.(bam|cel)\b"
    rf"|({_SAMPLE}|cell|case|control|ctrl|tumou?r|normal)[ _.-]?\d)"
)


def says(name: str, *meanings: re.Pattern[str]) -> bool:
    """Whether a name is one of these words, whatever its case and punctuation."""
    word = name.casefold() if name.isalnum() else _PUNCTUATION.sub("", name.casefold())
    return any(words.fullmatch(word) for words in meanings)


def is_id(name: str) -> bool:
    name = name.removesuffix(" (2)")  # A second column of that name.
    return says(name, _ID_WORD) or bool(_ID_ENDING.search(name))


def ids_among(names: Iterable[str]) -> list[str]:
    return list(filter(is_id, filterfalse(_NUMBERED.fullmatch, names)))


def is_annotation(name: str) -> bool:
    return bool(annotation_among([name]))


def annotation_among(names: Iterable[str]) -> list[str]:
    unnumbered = filterfalse(_NUMBERED.fullmatch, names)  # A short cut past most genes.
    return [name for name in unnumbered if says(name, _ANNOTATION) or _ID_ENDING.search(name)]


def mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    """Whether most names begin with the pattern, judged on about a hundred of them."""
    some = names[:: len(names) // 100 + 1]
    return sum(bool(pattern.match(name)) for name in some) > len(some) / 2
