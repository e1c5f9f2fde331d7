// A small abapGit repository with each type that has a file mapping.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** Expands `A(B=1;C=2;)` to nested elements. */
function expandElements(text) {
  const openTags = [];
  return text.replace(/\s*(?:(\w+)\(|(\w+)=([^;]*);|\))/gy, (_, parent, tag, value) => {
    if (tag) return `<${tag}>${value.replaceAll("&", "&amp;").replaceAll("'", "&apos;")}</${tag}>`;
    return parent ? (openTags.push(parent), `<${parent}>`) : `</${openTags.pop()}>`;
  });
}

const buildEnvelope = (values) =>
  `<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0"><asx:values>${
    expandElements(values)
  }</asx:values></asx:abap>`;
const DECLARATION = '<?xml version="1.0" encoding="utf-8"?>';

export function buildXml(type, values) {
  const serializer = type ? ` serializer="LCL_OBJECT_${type}" serializer_version="v1.0.0"` : "";
  return `${DECLARATION}<abapGit version="v1.0.0"${serializer}>${buildEnvelope(values)}</abapGit>`;
}

export const buildRepositoryXml = (logic = "PREFIX", extra = "") =>
  DECLARATION + buildEnvelope(`DATA(MASTER_LANGUAGE=E;STARTING_FOLDER=/src/;FOLDER_LOGIC=${logic};${extra})`);

export const buildProgramFiles = (name, word = "first", directory = "src") => ({
  [`${directory}/${name.toLowerCase().replaceAll("/", "#")}.prog.abap`]:
    `REPORT ${name.toLowerCase()}.\nWRITE '${word}'.\n`,
  [`${directory}/${name.toLowerCase().replaceAll("/", "#")}.prog.xml`]: buildXml(
    "PROG",
    `PROGDIR(NAME=${name};SUBC=1;RLOAD=E;FIXPT=X;UCCHECK=X;)TPOOL(item(ID=R;ENTRY=Job;LENGTH=3;))`,
  ),
});

export function writeFiles(directory, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
}

export const readFiles = (directory) =>
  Object.fromEntries(
    readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [relative(directory, path).replaceAll("\\", "/"), readFileSync(path, "utf8")]),
  );

const buildDataElementField = (name, type, extra = "") =>
  `DD03P(FIELDNAME=${name};ROLLNAME=${type};ADMINFIELD=0;${extra}COMPTYPE=E;)`;
const CLIENT_FIELD = "DD03P(FIELDNAME=MANDT;KEYFLAG=X;ROLLNAME=MANDT;ADMINFIELD=0;NOTNULL=X;COMPTYPE=E;)";
const buildTableHeader = (name, text) =>
  `DD02V(TABNAME=${name};DDLANGUAGE=E;TABCLASS=TRANSP;CLIDEP=X;DDTEXT=${text};MASTERLANG=E;MAINFLAG=X;CONTFLAG=A;EXCLASS=4;)`;
const buildIncludeXml = (name, kind, texts = "") =>
  buildXml("", `PROGDIR(NAME=${name};SUBC=${kind};APPL=S;FIXPT=X;UCCHECK=X;)${texts}`);
const SEPARATOR = '*"'.padEnd(72, "-");

const xmlValues = {
  "package.devc": "DEVC(CTEXT=Library;)",
  "data/package.devc": "DEVC(CTEXT=Data model;)",
  "data/zlib_genre.doma":
    `DD01V(DOMNAME=ZLIB_GENRE;DDLANGUAGE=E;DATATYPE=CHAR;LENG=000002;OUTPUTLEN=000002;VALEXI=X;DDTEXT=Genre;)
    DD07V_TAB(DD07V(VALPOS=0001;DDLANGUAGE=E;DOMVALUE_L=SF;DDTEXT=Science & fiction;)
    DD07V(VALPOS=0002;DDLANGUAGE=E;DOMVALUE_L=A1;DOMVALUE_H=A9;DDTEXT=Children's books;))`,
  "data/zlib_genre.dtel": `DD04V(ROLLNAME=ZLIB_GENRE;DDLANGUAGE=E;DOMNAME=ZLIB_GENRE;HEADLEN=20;SCRLEN1=10;DDTEXT=Genre;
    REPTEXT=Genre;SCRTEXT_S=Genre;DTELMASTER=E;REFKIND=D;)`,
  "data/zlib_title.dtel": "DD04V(ROLLNAME=ZLIB_TITLE;DDLANGUAGE=E;DDTEXT=书名;DTELMASTER=E;DATATYPE=STRG;)",
  "data/zlib_genres.tabl": `${buildTableHeader("ZLIB_GENRES", "Genres")}
    DD09L(TABNAME=ZLIB_GENRES;AS4LOCAL=A;TABKAT=0;TABART=APPL0;BUFALLOW=N;)
    DD03P_TABLE(${CLIENT_FIELD}DD03P(FIELDNAME=GENRE;KEYFLAG=X;ROLLNAME=ZLIB_GENRE;ADMINFIELD=0;NOTNULL=X;COMPTYPE=E;)
    DD03P(FIELDNAME=.INCLU--AP;ADMINFIELD=0;PRECFIELD=ZLIB_APPEND;MASK=      S;COMPTYPE=S;))`,
  "data/zlib_book.tabl": `${buildTableHeader("ZLIB_BOOK", "Books")}
    DD09L(TABNAME=ZLIB_BOOK;AS4LOCAL=A;TABKAT=2;TABART=APPL1;PROTOKOLL=X;BUFALLOW=N;)
    DD03P_TABLE(${CLIENT_FIELD}
    DD03P(FIELDNAME=ID;KEYFLAG=X;ADMINFIELD=0;NOTNULL=X;INTTYPE=N;INTLEN=000016;DATATYPE=NUMC;LENG=000008;MASK=  NUMC;)
    ${buildDataElementField("GENRE", "ZLIB_GENRE")}
    DD03P(FIELDNAME=.INCLUDE;ADMINFIELD=0;PRECFIELD=ZLIB_PRICE;MASK=      S;COMPTYPE=S;GROUPNAME=%PRICE;))
    DD05M_TABLE(DD05M(FIELDNAME=GENRE;FORTABLE=ZLIB_BOOK;FORKEY=MANDT;CHECKTABLE=ZLIB_GENRES;CHECKFIELD=MANDT;PRIMPOS=0001;)
    DD05M(FIELDNAME=GENRE;FORTABLE=ZLIB_BOOK;FORKEY=GENRE;CHECKTABLE=ZLIB_GENRES;CHECKFIELD=GENRE;PRIMPOS=0002;))
    DD08V_TABLE(DD08V(FIELDNAME=GENRE;CHECKTABLE=ZLIB_GENRES;FRKART=KEY;CARD=CN;CARDLEFT=1;))`,
  "data/zlib_price.tabl": `DD02V(TABNAME=ZLIB_PRICE;DDLANGUAGE=E;TABCLASS=INTTAB;DDTEXT=Price;MASTERLANG=E;EXCLASS=4;)
    DD03P_TABLE(DD03P(FIELDNAME=PRICE;ADMINFIELD=0;REFTABLE=ZLIB_PRICE;REFFIELD=CURRENCY;INTTYPE=P;INTLEN=000005;
    DATATYPE=CURR;LENG=000009;DECIMALS=000002;MASK=  CURR;)
    DD03P(FIELDNAME=CURRENCY;ADMINFIELD=0;INTTYPE=C;INTLEN=000010;DATATYPE=CUKY;LENG=000005;MASK=  CUKY;))`,
  "data/zlib_append.tabl": `DD02V(TABNAME=ZLIB_APPEND;DDLANGUAGE=E;TABCLASS=APPEND;SQLTAB=ZLIB_GENRES;DDTEXT=Append;
    MASTERLANG=E;EXCLASS=1;)DD03P_TABLE(${buildDataElementField("ZZPARENT", "ZLIB_GENRE")})`,
  "data/zlib_archive.tabl":
    `DD02V(TABNAME=ZLIB_ARCHIVE;DDLANGUAGE=E;TABCLASS=INTTAB;DDTEXT=Archive;MASTERLANG=E;EXCLASS=1;)
    DD03P_TABLE(DD03P(FIELDNAME=BOOKS;ROLLNAME=ZLIB_BOOKS;ADMINFIELD=0;DATATYPE=TTYP;MASK=  TTYPL;COMPTYPE=L;)
    DD03P(FIELDNAME=READER;ROLLNAME=ZIF_LIB;ADMINFIELD=0;DATATYPE=REF;MASK=  REF RI;COMPTYPE=R;REFTYPE=I;))`,
  "data/zlib_books.ttyp":
    `DD40V(TYPENAME=ZLIB_BOOKS;DDLANGUAGE=E;ROWTYPE=ZLIB_BOOK;ROWKIND=S;DATATYPE=STRU;ACCESSMODE=S;
    KEYDEF=K;KEYKIND=U;KEYFDCOUNT=0003;OCCURS=00010;DDTEXT=Books;ALIAS=BY_ID;)
    DD42V(DD42V(TYPENAME=ZLIB_BOOKS;KEYFDPOS=0001;KEYFIELD=ID;)
    DD42V(TYPENAME=ZLIB_BOOKS;SECKEYNAME=BY_GENRE;KEYFDPOS=0001;KEYFIELD=GENRE;)
    DD42V(TYPENAME=ZLIB_BOOKS;SECKEYNAME=BY_GENRE;KEYFDPOS=0002;KEYFIELD=ID;))
    DD43V(DD43V(TYPENAME=ZLIB_BOOKS;SECKEYNAME=BY_GENRE;DDLANGUAGE=E;ACCESSMODE=S;KIND=K;KEYDESCRIPTION=By genre;)
    DD43V(TYPENAME=ZLIB_BOOKS;SECKEYNAME=BY_ROW;DDLANGUAGE=E;SECKEYUNIQUE=X;ACCESSMODE=H;KIND=T;))`,
  "data/zlib_range.ttyp":
    `DD40V(TYPENAME=ZLIB_RANGE;DDLANGUAGE=E;ROWTYPE=ZLIB_ARCHIVE;ROWKIND=S;DATATYPE=STRU;ACCESSMODE=T;
    KEYDEF=D;KEYKIND=N;DDTEXT=Range;TTYPKIND=R;RANGE_CTYP=ZLIB_GENRE;)`,
  "data/zlib_codes.ttyp":
    `DD40V(TYPENAME=ZLIB_CODES;DDLANGUAGE=E;ROWTYPE=ZLIB_ARCHIVE;ROWKIND=S;DATATYPE=STRU;ACCESSMODE=T;
    KEYDEF=D;KEYKIND=N;DDTEXT=Codes;TTYPKIND=R;CTDATATYPE=CHAR;CTLENG=000004;)`,
  "data/zlib_id.nrob":
    `ATTRIBUTES(OBJECT=ZLIB_ID;DOMLEN=ZLIB_GENRE;PERCENTAGE=10.0;BUFFER=X;NOIVBUFFER=00000005;NONRSWAP=X;)
    TEXT(LANGU=E;OBJECT=ZLIB_ID;TXT=Books;TXTSHORT=Books;)`,
  "zlib_lend.suso":
    `TOBJ(OBJCT=ZLIB_LEND;FIEL1=ACTVT;FIEL2=BUKRS;OCLSS=TEST;)TOBJT(LANGU=E;OBJECT=ZLIB_LEND;TTEXT=Lending;)
    TACTZ(TACTZ(BROBJ=ZLIB_LEND;ACTVT=03;))`,
  "data/ezlib_book.enqu": `DD25V(VIEWNAME=EZLIB_BOOK;DDLANGUAGE=E;AGGTYPE=E;ROOTTAB=ZLIB_BOOK;DDTEXT=Lock;)
    DD26E_TABLE(DD26E(VIEWNAME=EZLIB_BOOK;TABNAME=ZLIB_BOOK;TABPOS=0001;FORTABNAME=ZLIB_BOOK;ENQMODE=E;))
    DD27P_TABLE(DD27P(VIEWNAME=EZLIB_BOOK;OBJPOS=0001;VIEWFIELD=ID;TABNAME=ZLIB_BOOK;FIELDNAME=ID;KEYFLAG=X;ENQMODE=E;))`,
  "data/rap/package.devc": "DEVC(CTEXT=Service;)",
  "data/rap/zlib_view.ddls": "DDLS(DDLNAME=ZLIB_VIEW;DDTEXT=View;DDLANGUAGE=E;SOURCE_TYPE=W;)",
  "data/rap/zlib_view.ddlx": "DDLX(METADATA(NAME=ZLIB_VIEW;DESCRIPTION=Annotations;))",
  "data/rap/zlib_view.dcls": "DCLS(DCLNAME=ZLIB_VIEW;DDTEXT=Access;DCLLANGUAGE=E;)",
  "data/rap/zlib_view.bdef": "BDEF(NAME=ZLIB_VIEW;DESCRIPTION=Behavior;TYPE=BDEF/BDO;SOURCE_TYPE=ABAP_SOURCE;)",
  "data/rap/zlib_ui.srvd":
    "SRVD(NAME=ZLIB_UI;DESCRIPTION=Service;TYPE=SRVD/SRV;SOURCE_TYPE=ABAP_SOURCE;SRVD_SOURCE_TYPE=S;)",
  "data/rap/zlib_ui.srvb":
    `SRVB(METADATA(NAME=ZLIB_UI;TYPE=SRVB/SVB;DESCRIPTION=Binding;)CONTENT(BIND_TYPE_IMPL(NAME=ZLIB_UI;)
    BIND_TYPE=ODATA;BIND_TYPE_VERSION=V4;SERVICES(item(SERVICE_NAME=ZLIB_UI;SERVICE_CONTENT(item(SERVICE_VERSION=0001;
    RELEASE_STATE=NOT_RELEASED;SRVD_REF(TYPE=SRVD/SRV;NAME=ZLIB_UI;))))))CONTRACT=C1;)`,
  "zlib.msag":
    "T100A(ARBGB=ZLIB;MASTERLANG=E;STEXT=Messages;)T100(T100(SPRSL=E;ARBGB=ZLIB;MSGNR=001;TEXT=Book &1 is lent;))",
  "zif_lib.intf": "VSEOINTERF(CLSNAME=ZIF_LIB;LANGU=E;DESCRIPT=Reader;EXPOSURE=2;STATE=1;UNICODE=X;)",
  "#acme#cl_lib.clas": `VSEOCLASS(CLSNAME=/ACME/CL_LIB;LANGU=E;DESCRIPT=Library;STATE=1;CLSCCINCL=X;FIXPT=X;UNICODE=X;
    WITH_UNIT_TESTS=X;)TPOOL(item(ID=I;KEY=001;ENTRY=Shelf;LENGTH=20;))`,
  "zlib_list.prog":
    `PROGDIR(NAME=ZLIB_LIST;SUBC=1;RLOAD=E;FIXPT=X;UCCHECK=X;)TPOOL(item(ID=H;KEY=001;ENTRY=Column;LENGTH=6;)
    item(ID=R;ENTRY=List;LENGTH=4;)item(ID=S;KEY=P_GENRE;ENTRY=.;LENGTH=9;SPLIT=D;)item(ID=S;KEY=P_ID;ENTRY=Book;LENGTH=12;)
    item(ID=T;ENTRY=Books;LENGTH=5;))`,
  "zlib_forms.prog": "PROGDIR(NAME=ZLIB_FORMS;SUBC=I;RLOAD=E;UCCHECK=X;)TPOOL(item(ID=R;ENTRY=Forms;LENGTH=5;))",
  "zlib_copy.xslt": "ATTRIBUTES(XSLTDESC=ZLIB_COPY;LANGU=E;DESCRIPT=Copy;)",
  "zlib_api.fugr": `AREAT=API;INCLUDES(SOBJ_NAME=LZLIB_APIF01;SOBJ_NAME=LZLIB_APITOP;SOBJ_NAME=SAPLZLIB_API;)FUNCTIONS(
    item(FUNCNAME=Z_LIB_READ;REMOTE_CALL=R;SHORT_TEXT=Read;IMPORT(RSIMP(PARAMETER=GENRE;DEFAULT='SF';OPTIONAL=X;TYP=ZLIB_GENRE;))
    TABLES(RSTBL(PARAMETER=BOOKS;DBSTRUCT=ZLIB_BOOK;))EXCEPTION(RSEXC(EXCEPTION=NOT_FOUND;))
    DOCUMENTATION(RSFDO(PARAMETER=GENRE;KIND=P;)RSFDO(PARAMETER=BOOKS;KIND=P;)RSFDO(PARAMETER=NOT_FOUND;KIND=X;)))
    item(FUNCNAME=Z_LIB_SAVE;UPDATE_TASK=5;SHORT_TEXT=Save;))`,
};

const sources = {
  "data/rap/zlib_view.ddls.asddls": "define root view entity ZLIB_VIEW as select from zlib_book { key id, genre }",
  "data/rap/zlib_view.ddlx.asddlxs": "@Metadata.layer: #CORE\nannotate view ZLIB_VIEW with { @UI.hidden: true id; }",
  "data/rap/zlib_view.dcls.asdcls": "define role ZLIB_VIEW { grant select on ZLIB_VIEW; }",
  "data/rap/zlib_view.bdef.asbdef":
    "managed;\ndefine behavior for ZLIB_VIEW\npersistent table zlib_book\nlock master\n{ update; }",
  "data/rap/zlib_ui.srvd.srvdsrv": "define service ZLIB_UI { expose ZLIB_VIEW; }",
  "zif_lib.intf.abap": "INTERFACE zif_lib PUBLIC.\n  DATA books TYPE zlib_books.\nENDINTERFACE.\n",
  "#acme#cl_lib.clas.abap":
    "CLASS /acme/cl_lib DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES zif_lib.\nENDCLASS.\n" +
    "CLASS /acme/cl_lib IMPLEMENTATION.\nENDCLASS.\n",
  "#acme#cl_lib.clas.locals_def.abap": "TYPES shelf TYPE i.\n",
  "#acme#cl_lib.clas.testclasses.abap":
    "CLASS ltc DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.\n",
  "zlib_list.prog.abap": "REPORT zlib_list.\nPARAMETERS: p_genre TYPE zlib_genre, p_id TYPE i.\nINCLUDE zlib_forms.\n",
  "zlib_forms.prog.abap": "FORM list.\nENDFORM.\n",
  "zlib_copy.xslt.source.xml": '<xsl:transform version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"/>',
  "zlib_api.fugr.saplzlib_api.abap": "INCLUDE lzlib_apitop.\nINCLUDE lzlib_apiuxx.\nINCLUDE lzlib_apif01.\n",
  "zlib_api.fugr.saplzlib_api.xml": buildIncludeXml(
    "SAPLZLIB_API",
    "F",
    "TPOOL(item(ID=I;KEY=001;ENTRY=Lent;LENGTH=9;))",
  ),
  "zlib_api.fugr.lzlib_apitop.abap": "FUNCTION-POOL zlib_api.\nDATA count TYPE i.\n",
  "zlib_api.fugr.lzlib_apitop.xml": buildIncludeXml("LZLIB_APITOP", "I"),
  "zlib_api.fugr.lzlib_apif01.abap": "FORM reset.\n  CLEAR count.\nENDFORM.\n",
  "zlib_api.fugr.lzlib_apif01.xml": buildIncludeXml("LZLIB_APIF01", "I"),
  "zlib_api.fugr.z_lib_read.abap": `FUNCTION z_lib_read.\n${SEPARATOR}\n*"*"Local Interface:\n*"  IMPORTING
*"     VALUE(GENRE) TYPE  ZLIB_GENRE DEFAULT 'SF'\n*"  TABLES\n*"      BOOKS STRUCTURE  ZLIB_BOOK\n*"  EXCEPTIONS
*"      NOT_FOUND\n${SEPARATOR}\n\n  RAISE not_found.\nENDFUNCTION.\n`,
  "zlib_api.fugr.z_lib_save.abap":
    `FUNCTION z_lib_save.\n${SEPARATOR}\n*"*"Local Interface:\n${SEPARATOR}\n  PERFORM reset.\nENDFUNCTION.\n`,
};

export const SAMPLE_FILES = {
  ".abapgit.xml": buildRepositoryXml(),
  ...Object.fromEntries([
    ...Object.entries(xmlValues).map((
      [path, values],
    ) => [`src/${path}.xml`, buildXml(path.slice(-4).toUpperCase(), values)]),
    ...Object.entries(sources).map(([path, text]) => [`src/${path}`, text]),
  ]),
};
