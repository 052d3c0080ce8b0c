"""The elements that are read, by reference name and short tag, as in EDItEUR's schemas."""

# Where no short tag is given, it is the name in lower case.
TAGS = """
ONIXMessage Header Product DefaultLanguageOfText=m184 DefaultPriceType=x310
DefaultPriceTypeCode=m185 DefaultCurrencyCode=m186 DefaultWeightUnit=m188 RecordReference=a001
NotificationType=a002 ProductIdentifier ProductIDType=b221 IDValue=b244 ISBN=b004 EAN13=b005
DescriptiveDetail ProductForm=b012 Measure MeasureType=x315 MeasureTypeCode=c093 Measurement=c094
MeasureUnitCode=c095 Weight=c099 Title TitleDetail TitleType=b202 TitleElement
TitleElementLevel=x409 TitleText=b203 TitlePrefix=b030 TitleWithoutPrefix=b031 Subtitle=b029
DistinctiveTitle=b028 PartNumber=x410 Collection Contributor SequenceNumber=b034
ContributorRole=b035 PersonName=b036 PersonNameInverted=b037 NamesBeforeKey=b039 PrefixToKey=b247
KeyNames=b040 NamesAfterKey=b041 SuffixToKey=b248 CorporateName=b047 CorporateNameInverted=x443
Language LanguageRole=b253 LanguageCode=b252 LanguageOfText=b059 Extent ExtentType=b218
ExtentValue=b219 ExtentUnit=b220 NumberOfPages=b061 PagesArabic=b255 Subject MainSubject=x425
MainSubjectSchemeIdentifier=b191 SubjectSchemeIdentifier=b067 SubjectCode=b069
SubjectHeadingText=b070 BASICMainSubject=b064 BICMainSubject=b065 CollateralDetail TextContent
OtherText TextType=x426 TextTypeCode=d102 ContentAudience=x427 Text=d104 Annotation=d100
MainDescription=d101 SupportingResource ResourceContentType=x436 ResourceVersion ResourceLink=x435
ResourceVersionFeature ResourceVersionFeatureType=x442 FeatureValue=x439 MediaFile
MediaFileTypeCode=f114 MediaFileFormatCode=f115 MediaFileLink=f117 CoverImageLink=f113
PublishingDetail Imprint ImprintName=b079 Publisher PublishingRole=b291 PublisherName=b081
PublishingStatus=b394 PublishingDate PublishingDateRole=x448 Date=b306 DateFormat=j260
PublicationDate=b003 ProductSupply Market Territory=j303 CountriesIncluded=x449
CountriesExcluded=x451 RegionsIncluded=x450 MarketPublishingDetail MarketDate MarketDateRole=j408
SupplyDetail SupplyDate SupplyDateRole=x461 ProductAvailability=j396 AvailabilityCode=j141
OnSaleDate=j143 SupplyToCountry=j138 SupplyToTerritory=j397 SupplyToCountryExcluded=j140 Price
PriceType=x462 PriceTypeCode=j148 PriceQualifier=j261 PriceAmount=j151 PricePer=j239
MinimumOrderQuantity=j263 PriceCondition PriceConditionType=x463 CurrencyCode=j152 CountryCode=b251
CountryExcluded=j304 PriceDate PriceDateRole=x476 PriceEffectiveFrom=j161 PriceEffectiveUntil=j162
"""
# What 2.1 calls otherwise, with the same meaning and codes.
RENAMED = {
    "Title": "TitleDetail",
    "DistinctiveTitle": "TitleText",
    "MeasureTypeCode": "MeasureType",
    "MainSubjectSchemeIdentifier": "SubjectSchemeIdentifier",
    "PriceTypeCode": "PriceType",
    "DefaultPriceTypeCode": "DefaultPriceType",
    "CountryCode": "CountriesIncluded",
    "CountryExcluded": "CountriesExcluded",
    "SupplyToCountry": "CountriesIncluded",
    "SupplyToCountryExcluded": "CountriesExcluded",
    "SupplyToTerritory": "RegionsIncluded",
}
NAMES = {
    spelling.lower(): RENAMED.get(spellings[0], spellings[0])
    for spellings in (tag.split("=") for tag in TAGS.split())
    for spelling in spellings
}
